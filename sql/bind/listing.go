package bind

import (
	"context"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// record is a row of a listing, by the names of its columns. Those that it lacks are NULL.
type record = map[string]types.Value

// listing is a table whose rows are found while the statement is bound.
type listing struct {
	result
	binder *binder
	at     token.Pos
	values *logical.Values
	nulls  []*expr.Expr
}

// newListing starts a listing. Its columns are names, each of a TEXT unless :bigint, :boolean or :timestamp follows it.
func (b *binder) newListing(at token.Pos, columns string) *listing {
	kinds := map[string]types.Kind{"": types.Text, "bigint": types.Int, "boolean": types.Bool, "timestamp": types.Timestamp}
	l := &listing{binder: b, at: at}
	for column := range strings.FieldsSeq(columns) {
		name, kind, _ := strings.Cut(column, ":")
		t := kinds[kind].Type()
		l.names = append(l.names, name)
		l.ids = append(l.ids, b.columns.Add(name, t))
		l.nulls = append(l.nulls, expr.NewConst(types.NullValue(t)))
	}
	l.values = &logical.Values{IDs: l.ids}
	l.root = l.values
	return l
}

// add appends a row, unless the statement has failed or outgrown its memory.
func (l *listing) add(r record) {
	l.binder.spend(l.at, len(r))
	if l.binder.err != nil {
		return
	}
	row := make([]*expr.Expr, len(l.names))
	for i, name := range l.names {
		row[i] = l.nulls[i]
		if value, given := r[name]; given && !value.Null {
			row[i] = expr.NewConst(value)
		}
	}
	l.values.Rows = append(l.values.Rows, row)
}

const (
	parquetSchemaColumns = `file_name name type type_length repetition_type num_children:bigint converted_type
		scale:bigint precision:bigint field_id:bigint logical_type duckdb_type column_id:bigint`
	parquetMetadataColumns = `file_name row_group_id:bigint row_group_num_rows:bigint row_group_num_columns:bigint
		row_group_bytes:bigint column_id:bigint file_offset:bigint num_values:bigint path_in_schema type stats_min stats_max
		stats_null_count:bigint stats_distinct_count:bigint stats_min_value stats_max_value compression encodings
		index_page_offset:bigint dictionary_page_offset:bigint data_page_offset:bigint total_compressed_size:bigint
		total_uncompressed_size:bigint bloom_filter_offset:bigint bloom_filter_length:bigint min_is_exact:boolean
		max_is_exact:boolean row_group_compressed_bytes:bigint`
)

// fileListing binds one of syntax.FileListings.
func (b *binder) fileListing(node *syntax.TableFunction, outer *scope) result {
	paths := b.listedPaths(node, outer)
	switch {
	case b.err != nil:
		return failed()
	case node.Name == "glob":
		return b.globListing(node.At, paths)
	case node.Name == "parquet_schema":
		return b.footerListing(b.newListing(node.At, parquetSchemaColumns), paths, parquet.ListSchema)
	default:
		return b.footerListing(b.newListing(node.At, parquetMetadataColumns), paths, parquet.ListChunks)
	}
}

// listedPaths returns the path, or the list of them, that is a listing's argument.
func (b *binder) listedPaths(node *syntax.TableFunction, outer *scope) []string {
	at := node.At
	if len(node.Args) != 1 || node.Ordinality {
		b.failf(at, "%s takes a path or a list of paths, and nothing else", node.Name)
		return nil
	}
	list := b.newBlock(noTable(), outer, "a path").expression(node.Args[0])
	if len(list.Columns(nil)) > 0 {
		b.failf(at, "the path of %s cannot come from a column or a subquery", node.Name)
	}
	if list.Type.Kind != types.List {
		list = b.call(at, "list_value", list)
	}
	list = expr.NewConst(b.evaluated(at, b.cast(at, list, types.ListOf(types.Text.Type()))))

	var paths []string
	for i := range b.evaluated(at, b.call(at, "array_length", list)).Word {
		path := b.evaluated(at, b.call(at, "list_extract", list, integer(i+1)))
		if path.Null || path.Text == "" {
			b.failf(at, "the path of %s cannot be NULL or empty", node.Name)
		}
		paths = append(paths, path.Text)
	}
	return paths
}

func (b *binder) globListing(at token.Pos, patterns []string) result {
	l := b.newListing(at, "file")
	for _, pattern := range patterns {
		files, err := b.env.Catalog.Glob(b.ctx, pattern)
		if err != nil {
			b.fail(at, err)
		}
		for _, file := range files {
			l.add(record{"file": types.TextValue(file.Name)})
		}
	}
	return l.result
}

// footerLister gives the rows that tell about one Parquet file.
type footerLister func(context.Context, storage.FS, storage.Info, func(parquet.Facts)) error

func (b *binder) footerListing(l *listing, paths []string, list footerLister) result {
	ref := catalog.Ref{Reader: "read_parquet", Paths: paths}
	fs, files, err := b.env.Catalog.Files(b.ctx, ref)
	for i := 0; i < len(files) && err == nil && b.err == nil; i++ {
		err = list(b.ctx, fs, files[i], l.add)
	}
	if err != nil {
		b.fail(l.at, err)
	}
	return l.result
}
