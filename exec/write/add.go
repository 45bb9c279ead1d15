package write

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/catalog/formats"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// Conform turns a COPY that appends to a folder into one with the folder's columns, partitions and options.
// Columns go by name, and those that the query lacks are NULL.
func Conform(c *logical.Copy, m *catalog.Model) error {
	if err := checkSameKeys(c, m); err != nil {
		return err
	}
	sorted := len(c.PartitionBy) > 0
	conformOptions(c, m.Options)
	if err := conformColumns(c, m); err != nil {
		return err
	}
	c.PartitionBy = m.Keys
	if !sorted {
		c.Query.SortFirstBy(m.Keys)
	}
	return nil
}

func checkSameKeys(c *logical.Copy, m *catalog.Model) error {
	var given, own []string
	for _, key := range c.PartitionBy {
		given = append(given, c.Query.Names[key])
	}
	for _, key := range m.Keys {
		own = append(own, m.Fields[key].Name)
	}
	switch {
	case given == nil || slices.EqualFunc(given, own, strings.EqualFold):
		return nil
	case own == nil:
		return fault.New(fault.Query, "%s is not partitioned, which APPEND cannot change; leave out PARTITION_BY", c.Path)
	}
	return fault.New(fault.Query, "%s is partitioned by (%s), which APPEND cannot change", c.Path, strings.Join(own, ", "))
}

// conformOptions takes the folder's options in place of those that were not given.
func conformOptions(c *logical.Copy, own output.Options) {
	c.Format = cmp.Or(c.Format, own.Format)
	if formats.OutputNamed(c.Format).Name != own.Format {
		return
	}
	settings := output.Settings{}
	maps.Copy(settings, own.Settings)
	maps.Copy(settings, c.Settings)
	c.Settings, c.NoHeader = settings, own.NoHeader
	c.Delimiter, c.Compression = cmp.Or(c.Delimiter, own.Delimiter), cmp.Or(c.Compression, own.Compression)
}

func conformColumns(c *logical.Copy, m *catalog.Model) error {
	q := c.Query
	left, leftNames := slices.Clone(q.Output), slices.Clone(q.Names)
	given := len(left)
	q.Output, q.Names = nil, nil
	for _, field := range m.Fields {
		i := slices.IndexFunc(leftNames, func(name string) bool { return strings.EqualFold(name, field.Name) })
		if i >= 0 {
			q.Output = append(q.Output, left[i])
			left, leftNames = slices.Delete(left, i, i+1), slices.Delete(leftNames, i, i+1)
		} else {
			q.Output = append(q.Output, q.Compute(field.Name, expr.NewConst(types.NullValue(field.Type))))
		}
		q.Names = append(q.Names, field.Name)
	}

	sharesNone := len(left) == given
	if len(left) > 0 && (c.NoHeader || sharesNone) {
		return fault.New(fault.Query, "%s has no column %q%s; APPEND goes by name, and INSERT by position",
			c.Path, leftNames[0], fault.Suggest(leftNames[0], q.Names))
	}
	q.Output, q.Names = append(q.Output, left...), append(q.Names, leftNames...)
	return nil
}

// Add returns the Draft of a COPY that appends to a folder, which it makes if that is missing. The COPY must conform to m,
// which is nil for a folder without files. The caller holds the folder's turn from before it looked at the folder.
func Add(
	ctx context.Context, env format.Env, c *logical.Copy, fields []types.Field, m *catalog.Model, escapeFormulas bool,
) (Draft, error) {
	layout := Layout{Options: optionsOf(c, escapeFormulas, env.Threads), Fields: fields, Keys: c.PartitionBy}
	layout.Options.Appended = true
	if m != nil {
		layout.Options.KeepEmptyRows, layout.Options.Formatted = m.Options.KeepEmptyRows, m.Options.Formatted
	}
	folder, err := startFolder(ctx, env.FS, c, layout, storage.AddFiles)
	if err != nil {
		return nil, err
	}
	folder.notify, folder.prefix = env.Inform, storage.FreshPrefix()
	if m == nil {
		return folder, nil
	}

	n := neighbour{name: m.Name, format: m.Options.Format, inferred: m.Inferred}
	n.Fields, n.Separator = m.Fields, m.Options.Delimiter
	if layout.Options.Format == m.Options.Format {
		n.Fields = withFormattedUntyped(m)
	}
	keysSuit := !slices.ContainsFunc(layout.Keys, func(key int) bool { return !takes(m.Fields[key], fields[key].Type) })
	if keysSuit && folder.suits(&n, layout.Options.Format) {
		return folder, nil
	}
	rows := newSpool(env, c.Query.Columns.Types(c.Query.Output))
	return &joiner{spool: rows, ctx: ctx, folder: folder, env: env, statement: c, first: n}, nil
}

// withFormattedUntyped returns a Model's fields with no type for the formatted ones. Their values reach the writer
// uncast, since it must tell the number 1.234 from the text.
func withFormattedUntyped(m *catalog.Model) []parquet.Field {
	fields := slices.Clone(m.Fields)
	for i, field := range fields {
		_, isFormatted := m.Options.Formatted[field.Name]
		if isFormatted {
			fields[i] = parquet.Field{Field: types.Field{Name: field.Name}}
		}
	}
	return fields
}

// takes reports whether a column stores values of a type as they are.
func takes(stored parquet.Field, t types.Type) bool {
	return stored.Width == 0 && (stored.Type.Kind == types.Null || storedAlike(stored.Marked, t))
}

// settleKeys gives the partition columns the types that they have in the folder. They cannot widen, as their values are
// names: k=1 beside k=1.5 would read as text.
func (j *joiner) settleKeys(ctx context.Context, layout *Layout) error {
	for _, key := range layout.Keys {
		field := &layout.Fields[key]
		stored, _ := j.first.field(field.Name)
		if takes(stored, field.Type) {
			continue
		}
		misfit, err := j.firstMisfit(ctx, key, stored)
		if err != nil {
			return err
		}
		if !misfit.Null {
			return fault.New(fault.Data, "the partition column %q of %s is %s, and cannot take the value %q; cast it",
				field.Name, j.statement.Path, stored.Type, misfit.String())
		}
		field.Type = stored.Type
	}
	return nil
}
