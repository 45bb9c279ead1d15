package answer

import (
	"fmt"
	"io"
	"strings"
)

// A Query is one SELECT. Its outermost LIMIT, if it has one, is its last clause.
type Query struct {
	Name string
	SQL  string
	// Large results are compared by digest, which checks the order of only the
	// column SortedBy, counted from 1. They have no LIMIT.
	Large    bool
	SortedBy int
}

// Bare returns the query's text without a final semicolon, so that it can stand in parentheses.
func (q Query) Bare() string { return strings.TrimRight(q.SQL, "; \n") }

// Expected describes the right answers to a query.
type Expected struct {
	Width  int
	Rows   int
	Groups [][]Row // the last may reach past Rows

	Digest   *Digest // in place of the above, for a large result
	SortedBy int
}

// Check returns nil if the CSV is a right answer, and else its first fault.
func (e *Expected) Check(csv io.Reader) error {
	if e.Digest != nil {
		return e.checkDigest(csv)
	}
	rows, width, err := readRows(csv)
	if err != nil {
		return err
	}
	if width != e.Width {
		return fmt.Errorf("%d columns, want %d", width, e.Width)
	}
	at := 0
	for _, group := range e.Groups {
		got := rows[at:min(at+len(group), len(rows), e.Rows)]
		wanted := newBag(group)
		if i := wanted.takeAll(got); i >= 0 {
			return fmt.Errorf("row %d of %d is %s, want %s of %d", at+i+1, len(rows), got[i], wanted.sample(), e.Rows)
		}
		at += len(got)
		if at == len(rows) && at < e.Rows && len(got) < len(group) {
			return fmt.Errorf("%d rows, want %d: lacks %s", len(rows), e.Rows, wanted.sample())
		}
	}
	if len(rows) != e.Rows {
		return fmt.Errorf("%d rows, want %d: ends with %s", len(rows), e.Rows, rows[len(rows)-1])
	}
	return nil
}

func (e *Expected) checkDigest(csv io.Reader) error {
	got, err := digest(csv, e.SortedBy)
	switch want := *e.Digest; {
	case err != nil:
		return err
	case got.Width != want.Width || got.Rows != want.Rows:
		return fmt.Errorf("%d rows of %d columns, want %d of %d", got.Rows, got.Width, want.Rows, want.Width)
	case got.Content != want.Content:
		return fmt.Errorf("the %d rows hold other values", got.Rows)
	case got.Order != want.Order:
		return fmt.Errorf("the rows are not sorted by column %d", e.SortedBy)
	}
	return nil
}
