package engine

import (
	"context"
	"strings"

	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Column is a column as DESCRIBE shows it.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Tables returns the names that SHOW TABLES does.
func (c *Conn) Tables(ctx context.Context) (names []string, err error) {
	err = c.lookUp(ctx, "show tables", func(b *vector.Batch, row int) {
		names = append(names, string(b.Columns[0].Bytes(row)))
	})
	return names, err
}

// Columns returns the columns of a table or a view, with the types that a sample suggests.
func (c *Conn) Columns(ctx context.Context, table string) (columns []Column, err error) {
	err = c.lookUp(ctx, "describe "+QuoteName(table), func(b *vector.Batch, row int) {
		columns = append(columns, Column{Name: string(b.Columns[0].Bytes(row)), Type: string(b.Columns[1].Bytes(row))})
	})
	return columns, err
}

// QuoteName returns any name as SQL.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (c *Conn) lookUp(ctx context.Context, sql string, take func(b *vector.Batch, row int)) error {
	_, err := c.Run(ctx, Request{SQL: sql, ReadOnly: true, here: true, Output: func(fields []types.Field) (format.Writer, error) {
		return format.Batches(types.Of(fields), func(b *vector.Batch) error {
			for row := range b.Len {
				take(b, row)
			}
			return nil
		}), nil
	}})
	return err
}
