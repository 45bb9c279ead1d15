package catalog

import (
	"context"

	"mrsql/catalog/sniff"
	"mrsql/internal/format"
	"mrsql/internal/format/parquet"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Shape is what a file shows to a writer that adds others beside it.
type Shape struct {
	// Fields are its columns, if it names them. A type is of kind Null unless the file stores one that
	// is not nested. Text that is all NULL has none either: it is many writers' default.
	Fields []parquet.Field
	// Separator is that of delimited text.
	Separator string
	// JSONLines is set for JSON with an object to a line, whatever the file is called.
	JSONLines bool
}

// ShapeOf looks into one file, in the format that its name gives.
func ShapeOf(ctx context.Context, env format.Env, info storage.Info) (Shape, error) {
	files := []located{{Info: info}}
	if err := assignFormats("", files); err != nil {
		return Shape{}, err
	}
	env.Threads, env.Notify = 1, func(string) {}
	found, err := files[0].format.inspect(ctx, &probe{env: env, file: info, options: &Options{}, budget: leastBudget})
	if found == nil || err != nil {
		return Shape{}, err
	}

	var shape Shape
	switch layout := found.layout.(type) {
	case *delimitedLayout:
		shape.Separator = layout.File.Separator
	case *jsonLayout:
		shape.JSONLines = !layout.File.Array
	}
	if found.header == sniff.NoHeader {
		return shape, nil
	}

	file := File{Info: info, Reader: files[0].format.reader, Layout: found.layout}
	for place, column := range found.columns {
		typed := !column.nested
		if typed && column.stored.Kind == types.Text {
			typed, err = hasValues(ctx, env, file, place, column.stored)
			if err != nil {
				return Shape{}, err
			}
		}
		field := parquet.Field{Field: types.Field{Name: column.name}, Width: column.width}
		if typed {
			field.Type = column.stored
		}
		shape.Fields = append(shape.Fields, field)
	}
	return shape, nil
}
