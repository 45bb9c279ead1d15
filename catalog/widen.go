package catalog

import (
	"context"
	"slices"
)

// Widen infers a table again from all its rows, after a fault.Disproved that named it. Table then
// gives the new reading, in which nothing is guessed. It reports whether there is a new reading:
// there is none the second time, or if the table is a pipe that can no longer be read again.
func (c *Catalog) Widen(ctx context.Context, id string) (changed bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.find(id)
	if e == nil {
		return false, nil
	}
	return c.widen(ctx, e)
}

// WidenAll widens every table resolved so far that has guesses, and reports whether any reading
// changed. It is for an error that a wrong guess may have caused.
func (c *Catalog) WidenAll(ctx context.Context) (changed bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.entries {
		before := e.table
		widened, err := c.widen(ctx, e)
		if err != nil {
			return false, err
		}
		changed = changed || widened && !readAlike(before, e.table)
	}
	return changed, nil
}

// Open reports whether a table resolved so far may have columns that its sample lacked.
func (c *Catalog) Open() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.entries, func(e *entry) bool { return e.table.Open })
}

func (c *Catalog) widen(ctx context.Context, e *entry) (bool, error) {
	if e.widened || !e.table.Open && !slices.ContainsFunc(e.table.Columns, func(c Column) bool { return c.Guessed }) {
		return false, nil
	}
	for _, pipe := range e.pipes {
		if !pipe.canReplay() {
			return false, nil
		}
	}
	whole, err := c.inspect(ctx, e, true)
	if err != nil {
		return false, err
	}
	e.outcome, e.widened = whole, true
	return true, nil
}

// readAlike reports whether a query could not tell a table from its widened self. How a declared
// column is spelled does not show in the table's columns, so one that was guessed counts as changed.
func readAlike(guessed, whole *Table) bool {
	return slices.EqualFunc(guessed.Columns, whole.Columns, func(a, b Column) bool {
		return a.Field == b.Field && a.Ambiguity == b.Ambiguity && !(a.Declared && a.Guessed)
	})
}
