package catalog

import (
	"context"
	"io"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
)

// NewRewriter returns the writer of an UPDATE of the columns at the positions set, or of a DELETE if
// there are none. It takes the file_offset and the new values of each row to change, in the file's
// order, and writes the whole new file to w. valueTypes are those of the new values, which need not fit
// a type that was only inferred.
func (c *Catalog) NewRewriter(ctx context.Context, t *Table, set []int, valueTypes []types.Type, w io.Writer) (format.Writer, error) {
	rewriter, can := t.Readers[t.Reader].(source.Rewriter)
	if !can || len(t.Files) != 1 || t.Local {
		return nil, fault.New(fault.Query, "table %s cannot be changed: "+
			"UPDATE and DELETE rewrite a table that is one delimited file", t.Name)
	}
	if t.Files[0].Packed {
		return nil, fault.New(fault.Query, "%s cannot be changed, as it is in a zip archive; unpack it first", t.Files[0].Name)
	}
	e := c.known(t)
	return rewriter.Rewrite(ctx, c.envFor(&e, t.Trusted, false), t.request(set), valueTypes, w)
}
