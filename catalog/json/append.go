package json

import (
	"context"
	"io"

	"mrsql/catalog/source"
	"mrsql/catalog/textfile"
	"mrsql/internal/format"
	"mrsql/internal/format/jsonl"
	"mrsql/internal/types"
)

// Append implements source.Appender.
func (*Reader) Append(
	ctx context.Context, env format.Env, request *source.Request, valueTypes []types.Type, w io.Writer,
) (format.Writer, error) {
	f := &request.Files[0]
	layout := f.Layout.(*Layout)
	file := layout.File
	file.Keys = append([]string(nil), file.Keys...)
	for i, position := range request.Positions {
		column := columnOf(request, f, position)
		// A declared column that no record has yet gets its key now.
		if column.Key == jsonl.Constant && column.Value.Null && !file.Bare {
			column.Key = len(file.Keys)
			file.Keys = append(file.Keys, column.Name)
		}
		switch was := column.Type; {
		case was == valueTypes[i]:
		case column.Key < 0:
			column.Type = valueTypes[i]
		default:
			column.Spelling = layout.spelling(column.Key, valueTypes[i])
			column.Days = was.Kind == types.Date
		}
		file.Columns = append(file.Columns, column)
	}
	return jsonl.NewAppender(ctx, env, file, w)
}

// Start implements source.Appender.
func (r *Reader) Start(ctx context.Context, in *source.Inspection, fields []types.Field) (source.Layout, error) {
	h, err := textfile.OpenHead(ctx, in, r.Text)
	if err != nil {
		return nil, err
	}
	layout := &Layout{File: jsonl.File{Input: h.Input(0, 0)}}
	layout.File.Locate(h.Data)
	for _, field := range fields {
		spelling := textfile.Spelling{Pattern: r.DateFormat}
		if field.Type.Kind != types.Date {
			spelling.Pattern = r.TimestampFormat
		}
		layout.File.Keys, layout.Spellings = append(layout.File.Keys, field.Name), append(layout.Spellings, spelling)
	}
	return layout, h.Close()
}
