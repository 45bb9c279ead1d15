package bind

import (
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func (b *binder) copyTo(node *syntax.Copy) (*logical.Copy, error) {
	path := b.outputPath(node.Path)
	query, err := b.storedQuery(node.Query, nil)
	if err != nil {
		return nil, err
	}
	c := &logical.Copy{
		Query:               query,
		Path:                path,
		Format:              node.Format,
		Compression:         node.Compression,
		Delimiter:           node.Delimiter,
		NoHeader:            node.NoHeader,
		Settings:            node.Settings,
		Append:              node.Append,
		Overwrite:           node.Overwrite,
		OverwritePartitions: node.OverwritePartitions,
	}
	return c, partition(c, b.source, node.PartitionBy)
}

// partition sets the PartitionBy of a COPY, and sorts its query by those columns first.
func partition(c *logical.Copy, source token.Source, names []syntax.Name) error {
	q := c.Query
	for _, name := range names {
		i := slices.IndexFunc(q.Names, func(n string) bool { return strings.EqualFold(n, name.Text) })
		switch {
		case i < 0:
			advice := fault.Suggest(name.Text, q.Names)
			return source.Place(name.At, certainf("the query has no column %q to partition by%s", name.Text, advice))
		case slices.Contains(c.PartitionBy, i):
			return source.Place(name.At, certainf("PARTITION_BY names %q twice", name.Text))
		case len(c.PartitionBy)+1 == len(q.Names):
			return source.Place(name.At, certainf("PARTITION_BY takes every column, which leaves none for the files"))
		}
		c.PartitionBy = append(c.PartitionBy, i)
	}
	q.SortFirstBy(c.PartitionBy)
	return nil
}
