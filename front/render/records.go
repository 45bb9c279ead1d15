package render

import (
	"io"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Records is a format.Writer that prints each value whole on a line of its own, as name = value, with an empty line between rows.
type Records struct {
	w       io.Writer
	labels  []string
	started bool
}

// NewRecords returns a writer of rows of these columns.
func NewRecords(w io.Writer, fields []types.Field) *Records {
	labels := make([]string, len(fields))
	for i, field := range fields {
		labels[i] = Visible(field.Name) + " = "
	}
	return &Records{w: w, labels: labels}
}

// Encode implements format.Writer. It puts the empty line before every row, as it cannot know which is the first.
func (r *Records) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	var scratch []byte
	for row := range b.Len {
		dst = append(dst, '\n')
		for i, column := range b.Columns {
			cell := nullCell
			if !column.IsNull(row) {
				scratch = column.AppendText(scratch[:0], row)
				cell = wholeCell(scratch)
			}
			dst = append(dst, r.labels[i]...)
			dst = append(dst, cell...)
			dst = append(dst, '\n')
		}
	}
	return dst, nil
}

// Write implements format.Writer.
func (r *Records) Write(chunk []byte) error {
	if !r.started && len(chunk) > 0 {
		chunk = chunk[1:]
		r.started = true
	}
	_, err := r.w.Write(chunk)
	return err
}

// Close implements format.Writer.
func (r *Records) Close() error { return nil }
