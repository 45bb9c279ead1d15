package aggregate

import (
	"mrsql/internal/expr"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
	"mrsql/sql/tree"
)

// When a combiner gives up its groups, and when it stops making any for a while.
const (
	// Past cachedGroups, finding a row's group costs about what shuffling the row does. So a table grows
	// to maxGroups only as the input proves long, by one for every rowsPerGroup.
	cachedGroups, maxGroups, rowsPerGroup = 1 << 17, 1 << 19, 16
	// After trialRows, hardly any repeated key means more than maxGroups keys.
	trialRows      = 1 << 16
	trialReduction = 1.04
	// leastReduction is the rows for each group below which a full table cost more than it saved.
	leastReduction = 2.5
	// asideFactor times the rows of a useless table then pass through, before the next try.
	asideFactor = 16
)

// Combiner turns one worker's rows into partial rows, as few as it cheaply can.
type Combiner struct {
	table
	room int64
	next func(*vector.Batch) error

	keyPositions []int
	keys         vector.Batch
	// arguments computes every call's arguments, followed by its filter if it has one.
	arguments *expr.Program
	calls     []tree.AggregateCall
	partial   *vector.Batch
	passing   vector.Batch
	hashes    []uint64
	ids       []int32

	// Of all the rows seen, rows went into the table; aside more are to pass through.
	seen, rows, aside int

	filtered            []*vector.Batch
	picked, pickedGroup []int32
}

// NewCombiner returns a combiner of batches with the columns input, which gives rows of PartialTypes
// to next and takes about room bytes.
func NewCombiner(x *stage.Exchange, columns *tree.Columns, input []expr.ColumnID,
	account *memory.Account, room int64, next func(*vector.Batch) error,
) (*Combiner, error) {
	c := &Combiner{
		table: newTable(x, columns, account), room: min(room, maxRoom), next: next,
		keyPositions: stage.Positions(x.Keys, input),
		keys:         vector.Batch{Columns: make([]*vector.Vector, len(x.Keys))},
		calls:        x.Calls,
		partial:      vector.NewBatch(PartialTypes(x, columns)),
		filtered:     make([]*vector.Batch, len(x.Calls)),
	}
	var exprs []*expr.Expr
	for _, call := range x.Calls {
		if exprs = append(exprs, call.Args...); call.Filter != nil {
			exprs = append(exprs, call.Filter)
		}
	}
	var err error
	c.arguments, err = expr.Compile(exprs, input)
	return c, err
}

// Within puts the calls' arguments under a budget.
func (c *Combiner) Within(budget *expr.Budget) { c.arguments.Within(budget) }

// Push adds rows.
func (c *Combiner) Push(b *vector.Batch) error { return c.arguments.Each(b, c.combine) }

// combine adds rows, given the values of the calls' arguments.
func (c *Combiner) combine(b *vector.Batch, values []*vector.Vector) error {
	c.keys.Len, c.seen = b.Len, c.seen+b.Len
	for k, position := range c.keyPositions {
		c.keys.Columns[k] = b.Columns[position]
	}
	if c.aside > 0 {
		return c.passThrough(b, values)
	}
	c.hashes, c.ids = vector.Resize(c.hashes, b.Len), vector.Resize(c.ids, b.Len)
	vector.Hash(c.hashes, c.keys.Columns)
	c.find(c.ids, &c.keys, c.hashes)
	c.grow(c.len())
	if err := c.update(values, c.ids); err != nil {
		return err
	}
	c.rows += b.Len
	reduction := float64(c.rows) / float64(c.len())
	full := c.measure() > c.room || c.len() >= min(max(c.seen/rowsPerGroup, cachedGroups), maxGroups)
	if !full && (c.rows < trialRows || reduction >= trialReduction) {
		return nil
	}
	if reduction < leastReduction {
		c.aside = asideFactor * c.rows
	}
	return c.Flush()
}

// passThrough makes each row a group of its own.
func (c *Combiner) passThrough(b *vector.Batch, values []*vector.Vector) error {
	c.aside -= b.Len
	defer c.resetStates()
	c.grow(b.Len)
	if err := c.update(values, vector.All(b.Len)); err != nil {
		return err
	}
	c.takeStates(0, b.Len)
	c.passing.Len = b.Len
	c.passing.Columns = append(append(c.passing.Columns[:0], c.keys.Columns...), c.partial.Columns[c.bounds[0]:]...)
	return c.next(&c.passing)
}

func (c *Combiner) update(values []*vector.Vector, ids []int32) error {
	for i, call := range c.calls {
		groups, args := ids, values[:len(call.Args)]
		if values = values[len(call.Args):]; call.Filter != nil {
			groups, args = c.filter(i, values[0], ids, args)
			values = values[1:]
		}
		if len(groups) == 0 {
			continue
		}
		if err := c.accumulators[i].Update(groups, args); err != nil {
			return err
		}
	}
	return nil
}

// filter returns the groups and the arguments of the rows that a call's FILTER keeps.
func (c *Combiner) filter(call int, keep *vector.Vector, ids []int32, args []*vector.Vector) ([]int32, []*vector.Vector) {
	c.picked, c.pickedGroup = vector.Resize(c.picked, len(ids)), vector.Resize(c.pickedGroup, len(ids))
	n := 0
	for row, word := range keep.Words {
		c.picked[n], c.pickedGroup[n] = int32(row), ids[row]
		n += int(word)
	}
	all := &vector.Batch{Columns: args}
	if c.filtered[call] == nil {
		c.filtered[call] = vector.NewBatch(all.Types())
	}
	c.filtered[call].Gather(all, c.picked[:n])
	return c.pickedGroup[:n], c.filtered[call].Columns
}

func (c *Combiner) takeStates(from, to int) {
	for i, accumulator := range c.accumulators {
		accumulator.States(c.states(c.partial, i), from, to)
	}
}

// Flush gives up all groups.
func (c *Combiner) Flush() error {
	c.rows = 0
	return c.drain(c.partial, func(from, to int) error {
		c.takeStates(from, to)
		return c.next(c.partial)
	})
}
