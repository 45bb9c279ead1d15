package catalog

import (
	"context"
	"io"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

// WithItsFile returns a table that is one file with that file in Files, where it is left out while it is empty.
func (c *Catalog) WithItsFile(ctx context.Context, t *Table) (*Table, error) {
	e := c.known(t)
	if len(t.Files) > 0 || len(e.files) != 1 {
		return t, nil
	}
	empty := e.files[0]
	appender, can := t.Readers[empty.format.Function].(source.Appender)
	if !can {
		return t, nil
	}

	file := File{Info: empty.Info, Reader: empty.format.Function}
	var fields []types.Field
	for _, column := range t.Columns {
		switch {
		case column.Hidden:
		case column.PerFile:
			file.Folders = append(file.Folders, types.NullValue(column.Type))
		default:
			file.Places, fields = append(file.Places, len(fields)), append(fields, column.Field)
		}
	}
	in := &source.Inspection{Env: c.envFor(&e, t.Trusted, false), File: empty.Info, Budget: source.MinBudget}
	layout, err := appender.Start(ctx, in, fields)
	file.Layout = layout

	started := *t
	started.Reader, started.Files = file.Reader, []File{file}
	return &started, err
}

// NewRewriter returns the writer of an UPDATE, a DELETE or a MERGE that gives values to the columns at the positions set.
// It takes the rows that delimited.NewRewriter does, and writes the whole new file to w. valueTypes are those of the
// new values, which need not fit a type that was only inferred.
func (c *Catalog) NewRewriter(
	ctx context.Context, t *Table, set []int, valueTypes []types.Type, changes []delimited.Change, w io.Writer,
) (format.Writer, error) {
	rewriter, can := t.Readers[t.Reader].(source.Rewriter)
	if !can || len(t.Files) != 1 || t.Local {
		return nil, fault.New(fault.Query, "table %s cannot be changed: "+
			"UPDATE and DELETE rewrite a table that is one delimited file, as does MERGE", t.Name)
	}
	if err := checkUnpacked(&t.Files[0]); err != nil {
		return nil, err
	}
	e := c.known(t)
	return rewriter.Rewrite(ctx, c.envFor(&e, t.Trusted, false), t.request(set), valueTypes, changes, w)
}

// NewAppender is NewRewriter for an INSERT: the writer takes whole rows, and puts them after the file's.
func (c *Catalog) NewAppender(ctx context.Context, t *Table, valueTypes []types.Type, w io.Writer) (format.Writer, error) {
	appender, can := t.Readers[t.Reader].(source.Appender)
	if !can || len(t.Files) != 1 || t.Local {
		return nil, errNoAppend(t.Name)
	}
	if err := checkUnpacked(&t.Files[0]); err != nil {
		return nil, err
	}
	var positions []int
	for position, column := range t.Columns {
		if !column.Hidden {
			positions = append(positions, position)
		}
	}
	e := c.known(t)
	return appender.Append(ctx, c.envFor(&e, t.Trusted, false), t.request(positions), valueTypes, w)
}

// errNoAppend returns the error for adding rows to a file that is only written whole.
func errNoAppend(name string) error {
	return fault.New(fault.Query, "rows cannot be added to %s, which is no delimited or JSON Lines file; "+
		"keep the table in a folder, to which INSERT adds files, or COPY it to a Delta table with (FORMAT delta)", name)
}

func checkUnpacked(f *File) error {
	if f.Packed {
		return fault.New(fault.Query, "%s cannot be changed, as it is in a zip archive; unpack it first", f.Name)
	}
	return nil
}
