package aggregate

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// When a combiner gives up its groups, and when it stops making any for a while.
const (
	// Past cachedGroups, finding a row's group costs about what shuffling the row does. So a table grows
	// to maxGroups only as the input proves long, by one for every rowsPerGroup.
	cachedGroups = 1 << 17
	maxGroups    = 1 << 19
	rowsPerGroup = 16
	// After trialRows, hardly any repeated key means more than maxGroups keys.
	trialRows      = 1 << 16
	trialReduction = 1.04
	// leastReduction is the rows for each group below which a full table cost more than it saved.
	leastReduction = 2.5
	// asideFactor times the rows of a useless table then pass through, before the next try.
	asideFactor = 16
	// Up to fewGroups, finding each row's group is cheaper than finding runs.
	fewGroups = 1 << 10
	// A quantile's values never shrink, so they leave while they are still cached: once there are
	// cachedValues, and valuesPerGroup to share the cost of each record.
	cachedValues, valuesPerGroup = 1 << 18, 48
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
	inputs    []input
	// dispatcher may be nil. Its column is at dispatched in a batch.
	dispatcher  *dispatcher
	dispatched  int
	partial     *vector.Batch
	passing     vector.Batch
	hasQuantile bool
	subtotals   aggregate.Subtotals

	runs   runs
	direct directIndex
	// missed has the keys that direct did not know.
	missed         *vector.Batch
	hashes         []uint64
	ids, missedIDs []int32

	// Of all the rows seen, rows went into the table; aside more are to pass through. A run counts as one row.
	seen, rows, aside int

	picked, pickedGroup []int32
}

// NewCombiner returns a combiner of batches with the columns input, which gives rows of PartialTypes
// to next and takes about room bytes.
func NewCombiner(x *stage.Exchange, columns *logical.Columns, input []expr.ColumnID,
	account *memory.Account, room int64, next func(*vector.Batch) error,
) (*Combiner, error) {
	c := &Combiner{
		table: newTable(x, columns, account), room: min(room, maxRoom), next: next,
		keyPositions: stage.Positions(x.Keys, input),
		keys:         vector.Batch{Columns: make([]*vector.Vector, len(x.Keys))},
		dispatcher:   newDispatcher(x.Calls),
		partial:      vector.NewBatch(PartialTypes(x, columns)),
		hasQuantile:  slices.ContainsFunc(x.Calls, func(call logical.AggregateCall) bool { return call.Function.Quantiles() != nil }),
		runs:         runs{heads: vector.NewBatch(columns.Types(x.Keys))},
		direct:       newDirectIndex(len(x.Keys), account, room),
		missed:       vector.NewBatch(columns.Types(x.Keys)),
	}
	if c.dispatcher != nil {
		c.dispatched = slices.Index(input, c.dispatcher.column)
	}
	var exprs []*expr.Expr
	c.inputs, exprs = inputsOf(x.Calls, c.dispatcher)
	var err error
	c.arguments, err = expr.Compile(exprs, input)
	return c, err
}

// Within puts the calls' arguments under a budget.
func (c *Combiner) Within(budget *expr.Budget) { c.arguments.Within(budget) }

// Push adds rows.
func (c *Combiner) Push(b *vector.Batch) error { return c.cutter.Each(b, c.push) }

func (c *Combiner) push(b *vector.Batch) error { return c.arguments.Each(b, c.combine) }

// combine adds rows, given the values of the calls' arguments.
func (c *Combiner) combine(b *vector.Batch, values []*vector.Vector) error {
	c.keys.Len = b.Len
	for k, position := range c.keyPositions {
		c.keys.Columns[k] = b.Columns[position]
	}
	keys, runOfRow := &c.keys, vector.All(b.Len)
	inRuns := (c.aside > 0 || c.len() > fewGroups) && c.runs.find(keys)
	if inRuns {
		keys, runOfRow = c.runs.heads, c.runs.numbers
	}
	c.seen += keys.Len
	if c.aside > 0 {
		return c.passThrough(b, values, keys, runOfRow)
	}

	c.ids = vector.Resize(c.ids, b.Len)
	c.findGroups(c.ids[:keys.Len], keys)
	if inRuns {
		c.runs.spread(c.ids)
	}
	if err := c.update(b, values, c.ids, c.len()); err != nil {
		return err
	}
	c.rows += keys.Len
	reduction := float64(c.rows) / float64(c.len())
	if !c.isFull() && (c.rows < trialRows || reduction >= trialReduction) {
		return nil
	}
	if reduction < leastReduction {
		c.aside = asideFactor * c.rows
	}
	return c.Flush()
}

func (c *Combiner) isFull() bool {
	groups := maxGroups
	if !c.direct.inUse() {
		groups = min(max(c.seen/rowsPerGroup, cachedGroups), maxGroups)
	}
	manyValues := c.hasQuantile && c.rows >= max(cachedValues, valuesPerGroup*c.len())
	return c.measure() > c.room || c.len() >= groups || manyValues
}

// findGroups asks the direct index, and the hash table for the rest.
func (c *Combiner) findGroups(ids []int32, keys *vector.Batch) {
	missed, ok := c.direct.find(ids, keys)
	if !ok {
		c.findByHash(ids, keys)
	}
	if len(missed) == 0 {
		return
	}
	c.missed.Gather(keys, missed)
	c.missedIDs = vector.Resize(c.missedIDs, len(missed))
	c.findByHash(c.missedIDs, c.missed)
	for i, row := range missed {
		ids[row] = c.missedIDs[i]
		c.direct.learn(row, ids[row])
	}
}

func (c *Combiner) findByHash(ids []int32, keys *vector.Batch) {
	c.hashes = vector.Resize(c.hashes, keys.Len)
	vector.Hash(c.hashes, keys.Columns)
	c.find(ids, keys, c.hashes)
}

// passThrough makes each row of keys a group of its own, to which ids assigns the rows of b.
func (c *Combiner) passThrough(b *vector.Batch, values []*vector.Vector, keys *vector.Batch, ids []int32) error {
	c.aside -= keys.Len
	defer c.resetStates()
	if err := c.update(b, values, ids, keys.Len); err != nil {
		return err
	}
	c.takeStates(0, keys.Len)
	c.passing.Len = keys.Len
	c.passing.Columns = append(append(c.passing.Columns[:0], keys.Columns...), c.partial.Columns[c.bounds[0]:]...)
	return c.next(&c.passing)
}

// update adds rows to their groups, of which there are n.
func (c *Combiner) update(b *vector.Batch, values []*vector.Vector, ids []int32, n int) error {
	c.grow(n)
	few := aggregate.WorthSubtotals(n, b.Len)
	if c.dispatcher != nil {
		c.dispatcher.dispatch(b.Columns[c.dispatched])
	}
	for i := range c.inputs {
		in := &c.inputs[i]
		groups, args := ids, values[:in.args]
		values = values[in.args:]

		rows := vector.All(b.Len)
		if in.value != undispatched {
			rows = c.dispatcher.rows[in.value]
		}
		if in.filtered {
			rows, values = c.filter(rows, values[0]), values[1:]
		}
		if len(rows) == 0 {
			continue
		}
		if len(rows) < b.Len {
			groups, args = c.pick(in, rows, ids, args)
		} else if few && c.subtotals.Take(c.accumulators[i], args) {
			continue
		}
		if err := c.accumulators[i].Update(groups, args); err != nil {
			return err
		}
	}
	c.subtotals.Update(ids)
	return nil
}

// filter returns those of some rows that a call's FILTER keeps.
func (c *Combiner) filter(rows []int32, keep *vector.Vector) []int32 {
	c.picked = vector.Resize(c.picked, len(rows))
	n := 0
	for _, row := range rows {
		c.picked[n] = row
		n += int(keep.Words[row])
	}
	return c.picked[:n]
}

// pick returns the groups and a call's arguments of some rows.
func (c *Combiner) pick(in *input, rows, ids []int32, args []*vector.Vector) ([]int32, []*vector.Vector) {
	c.pickedGroup = vector.Resize(c.pickedGroup, len(rows))
	for i, row := range rows {
		c.pickedGroup[i] = ids[row]
	}
	all := &vector.Batch{Columns: args}
	if in.picked == nil {
		in.picked = vector.NewBatch(all.Types())
	}
	in.picked.Gather(all, rows)
	return c.pickedGroup, in.picked.Columns
}

func (c *Combiner) takeStates(from, to int) {
	for i, accumulator := range c.accumulators {
		accumulator.States(c.states(c.partial, i), from, to)
	}
}

// Flush gives up all groups.
func (c *Combiner) Flush() error {
	c.rows = 0
	c.direct.forget()
	return c.drain(c.partial, func(from, to int) error {
		c.takeStates(from, to)
		return c.next(c.partial)
	})
}

// Close gives back the memory.
func (c *Combiner) Close() {
	c.direct.close()
	c.table.Close()
}
