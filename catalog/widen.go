package catalog

import (
	"context"
	"slices"

	"mrsql/internal/fault"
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
		widened, err := c.confirm(ctx, e)
		if err != nil {
			return false, err
		}
		changed = changed || widened
	}
	return changed, nil
}

// Confirm is WidenAll for one table.
func (c *Catalog) Confirm(ctx context.Context, t *Table) (changed bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.find(t.ID)
	if e == nil {
		return false, nil
	}
	return c.confirm(ctx, e)
}

func (c *Catalog) confirm(ctx context.Context, e *entry) (changed bool, err error) {
	if !e.canWiden() {
		return false, nil
	}
	before := e.table
	if holds, err := c.guessesHold(ctx, e); holds || err != nil {
		return false, err
	}
	widened, err := c.widen(ctx, e)
	return widened && err == nil && !readAlike(before, e.table), err
}

// guessesHold checks a table's guesses in every row, which is quicker than inferring anew. A scan
// does not tell of further columns, of how declared ones are spelled, or of a cell that settles a style.
func (c *Catalog) guessesHold(ctx context.Context, e *entry) (bool, error) {
	var guessed []int
	for position, column := range e.table.Columns {
		if e.table.Open || column.Guessed && (column.Declared || column.hasUncheckedDoubt()) {
			return false, nil
		} else if column.Guessed {
			guessed = append(guessed, position)
		}
	}
	err := c.verify(ctx, e, e.table, guessed)
	if fault.KindOf(err) == fault.Disproved || !e.canWiden() {
		return false, nil
	}
	return err == nil, err
}

func (c *Column) hasUncheckedDoubt() bool {
	return c.StaysText() && !c.Type.Reading().HasValues()
}

// Open reports whether a table resolved so far may have columns that its sample lacked.
func (c *Catalog) Open() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.entries, func(e *entry) bool { return e.table.Open })
}

// canWiden reports whether a table has guesses, and can be read once more.
func (e *entry) canWiden() bool {
	for _, p := range e.pipes {
		if !p.CanReplay() {
			return false
		}
	}
	return !e.widened && (e.table.Open || slices.ContainsFunc(e.table.Columns, func(c Column) bool { return c.Guessed }))
}

func (c *Catalog) widen(ctx context.Context, e *entry) (bool, error) {
	if !e.canWiden() {
		return false, nil
	}
	whole, err := c.inspectCached(ctx, e, true)
	if !e.canWiden() {
		return false, nil // A pipe has grown too long to keep.
	} else if err != nil {
		return false, err
	}
	e.inference, e.widened = whole, true
	return true, nil
}

// readAlike reports whether a query could not tell a table from its widened self. How a declared
// column is spelled does not show in the table's columns, so one that was guessed counts as changed.
func readAlike(guessed, whole *Table) bool {
	return slices.EqualFunc(guessed.Columns, whole.Columns, func(a, b Column) bool {
		return a.Field == b.Field && a.Ambiguity == b.Ambiguity && (!a.Declared || !a.Guessed)
	})
}
