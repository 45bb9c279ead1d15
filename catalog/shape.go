package catalog

import (
	"context"

	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Shape is what a file shows to a writer that adds others beside it.
type Shape struct {
	// Fields are its columns, if it names them. A type is of kind Null unless the file stores one.
	// Text that is all NULL has none either: it is many writers' default.
	Fields []parquet.Field
	// Separator is that of delimited text.
	Separator string
	// Output, if set, is the one that writes such a file, whatever the file is called.
	Output string
}

// ShapeOf looks into one file, in the format that its name gives.
func ShapeOf(ctx context.Context, env format.Env, info storage.Info) (Shape, error) {
	f, err := formatOfContent(ctx, env.FS, info.Name)
	if err != nil {
		return Shape{}, err
	}
	reader := f.NewReader()
	env = env.Quiet()
	env.Threads = 1
	schema, err := reader.Inspect(ctx, &source.Inspection{Env: env, File: info, Budget: source.MinBudget})
	if schema == nil || err != nil {
		return Shape{}, err
	}
	shape := Shape{Separator: schema.Separator, Output: schema.Output}
	if schema.Unnamed != nil {
		return shape, nil
	}

	file := &File{Info: info, Layout: schema.Layout}
	for place, column := range schema.Fields {
		typed := true
		if column.Stored.Kind == types.Text {
			typed, err = hasValues(ctx, env, reader, file, place, column.Stored)
			if err != nil {
				return Shape{}, err
			}
		}
		field := parquet.Field{Field: types.Field{Name: column.Name}, Width: column.Width}
		if typed {
			field.Type, field.Marked = column.Stored, column.Marked
		}
		shape.Fields = append(shape.Fields, field)
	}
	return shape, nil
}
