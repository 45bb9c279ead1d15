package parquet

import (
	"errors"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/internal/wordloop"
)

// In this file, picks says which of the next n values or rows are wanted, in ascending order. If it is nil, all are.

var errNoEntry = errors.New("a page refers to an entry that its dictionary lacks")

// load makes dst, which has the leaf's type, the picked ones of the next n of some plain values.
func (c *chunk) load(dst *vector.Vector, values *plain, n int, picks []int32) error {
	if c.convert == nil {
		if err := values.load(dst, c.leaf, n, picks); err != nil || c.check == nil {
			return err
		}
		return c.check(dst)
	}
	if err := values.load(&c.stored, c.leaf, n, picks); err != nil {
		return err
	}
	err := c.convert(dst, &c.stored)
	if errors.Is(err, errFraction) {
		c.lostFraction = true
		return nil
	}
	return err
}

// readValues makes dst the picked ones of the page's next n values, which are not NULL.
func (c *chunk) readValues(dst *vector.Vector, n int, picks []int32) error {
	switch {
	case n == 0 || picks != nil && len(picks) == 0:
		dst.Reset(0)
		return c.skipValues(n)
	case !c.inRuns:
		return c.load(dst, &c.values, n, picks)
	}

	c.codes = vector.Resize(c.codes, n)
	if err := c.numbers.read(c.codes); err != nil {
		return err
	}
	if picks != nil {
		c.codes = pickCodes(c.codes, picks)
	}
	return c.lookUp(dst)
}

// lookUp makes dst the entries that the codes stand for.
func (c *chunk) lookUp(dst *vector.Vector) error {
	if c.entries.High != nil || c.entries.Nulls != nil {
		if !allBelow(c.codes, c.entries.Len()) {
			return errNoEntry
		}
		dst.Gather(c.entries, c.codes)
		return nil
	}

	dst.Reset(len(c.codes))
	if !wordloop.Gather(dst.Words, c.entries.Words, c.codes) {
		return errNoEntry
	}
	if c.Type.HasSpans() {
		dst.Borrow(c.entries.Data)
	}
	return nil
}

// pick moves the picked elements to the front, and returns them.
func pick[T any](all []T, picks []int32) []T {
	picked := all[:len(picks)]
	for i, at := range picks {
		picked[i] = all[at]
	}
	return picked
}

func (c *chunk) skipValues(n int) error {
	switch {
	case n == 0:
		return nil
	case c.inRuns:
		return c.numbers.skip(n)
	default:
		return c.values.skip(c.leaf, n)
	}
}

// readLevels fills levels from r, and counts those that are the highest.
func readLevels(r *runs, levels []int32, highest int32) (count int, err error) {
	if highest == 0 {
		clear(levels)
		return len(levels), nil
	}
	if err := r.read(levels); err != nil {
		return 0, err
	}
	if !allBelow(levels, int(highest)+1) {
		return 0, errors.New("a level is higher than the schema allows")
	}
	for _, level := range levels {
		count += int(types.BoolWord(level == highest))
	}
	return count, nil
}

// readPresence counts the values of the next rows, one for each element of levels. Unless all rows have one, it sets
// levels to 1 for those that do, and else to 0.
func (c *chunk) readPresence(levels []int32) (present int, err error) {
	highest := c.leaf.definition
	if highest == 0 || c.definitions.skipRepeats(len(levels), highest) {
		return len(levels), nil
	}
	present, err = readLevels(&c.definitions, levels, highest)
	if highest > 1 {
		for i, level := range levels {
			levels[i] = int32(types.BoolWord(level == highest))
		}
	}
	return present, err
}

// skipRows passes over the next rows of a flat column, which are all in the present page.
func (c *chunk) skipRows(n int) {
	c.left -= n
	c.skipped += n
}

// catchUp brings the page's levels and values to its next row. It overwrites levels, up to their capacity.
func (c *chunk) catchUp(levels []int32) error {
	if err := c.readBody(); err != nil {
		return err
	}
	values := 0
	for c.skipped > 0 {
		rows := min(c.skipped, cap(levels))
		present, err := c.readPresence(levels[:rows])
		if err != nil {
			return err
		}
		values += present
		c.skipped -= rows
	}
	return c.skipValues(values)
}

// readRows makes dst the picked ones of the next rows of a flat column, one for each element of levels, which it
// overwrites. They are all in the present page.
func (c *chunk) readRows(dst *vector.Vector, levels, picks []int32) error {
	if err := c.catchUp(levels); err != nil {
		return err
	}
	c.left -= len(levels)
	present, err := c.readPresence(levels)
	if err != nil {
		return err
	}
	if present < len(levels) && picks != nil {
		levels, picks = c.pickPresent(levels, picks)
	} else if picks != nil {
		levels = levels[:len(picks)]
	}

	if err := c.readValues(dst, present, picks); err != nil {
		return err
	}
	present = dst.Len()
	if present < len(levels) {
		insertNulls(dst, levels)
	}
	if present > 0 && c.inRuns && c.entries == &c.dictionary && c.coded != nil {
		c.setCodes(dst, levels)
	}
	return nil
}

// pickPresent returns the levels of the picked rows, and which values those rows have.
func (c *chunk) pickPresent(levels, rows []int32) (pickedLevels, values []int32) {
	c.picks = vector.Resize(c.picks, len(rows))
	count := int32(0)
	next, before := int32(0), int32(0)
	for _, row := range rows {
		for ; next < row; next++ {
			before += levels[next]
		}
		c.picks[count] = before
		count += levels[row]
	}
	return pick(levels, rows), c.picks[:count]
}

// insertNulls moves the values of dst to the rows whose level is 1, and makes the others NULL.
func insertNulls(dst *vector.Vector, levels []int32) {
	present := dst.Len()
	dst.Extend(len(levels) - present)
	spread(dst.Words, levels, present)
	if dst.High != nil {
		spread(dst.High, levels, present)
	}
	nulls := dst.MakeNulls()
	for i, level := range levels {
		nulls[i] = level == 0 || dst.Type.Kind == types.Null
	}
}

func (c *chunk) setCodes(dst *vector.Vector, levels []int32) {
	codes := dst.MakeCodes(c.coded)
	if len(c.codes) == len(codes) {
		dst.Codes, c.codes = c.codes, codes
		return
	}
	copy(codes, c.codes)
	spread(codes, levels, len(c.codes))
}

// spread moves the first numbers, of which so many are present, to the rows whose level is 1, and
// zeroes the others.
func spread[T int32 | int64](numbers []T, levels []int32, present int) {
	for i := len(levels) - 1; i >= 0; i-- {
		present -= int(levels[i])
		numbers[i] = numbers[present] & -T(levels[i])
	}
}
