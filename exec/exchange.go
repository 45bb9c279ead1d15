package exec

import (
	"math"
	"slices"

	"mrsql/exec/aggregate"
	"mrsql/exec/join"
	"mrsql/exec/operator"
	"mrsql/exec/sequence"
	"mrsql/exec/shuffle"
	"mrsql/exec/spill"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// exchange is the rows of a stage.Exchange: a shuffle, or if it is InOrder, a spool or the result.
type exchange struct {
	*stage.Exchange

	shuffle *shuffle.Shuffle
	sealed  bool
	// tasks counts those that wrote to it, so that a later stage's rows sort after an earlier one's.
	tasks int
	// table and filters are made when a join first needs them.
	table   *join.Table
	filters []*join.Filter

	spool   *spill.Spool
	writer  format.Writer
	limiter *sequence.Limiter

	// export, in a Part, takes the rows in place of all the above.
	export operator.Push
}

// exchange returns an exchange, which starts empty.
func (r *runner) exchange(id stage.ExchangeID) *exchange {
	if x := r.exchanges[id]; x != nil {
		return x
	}
	x := &exchange{Exchange: r.plan.Exchanges[id]}
	r.exchanges[id] = x
	if x.Arrangement != stage.InOrder {
		x.shuffle = r.newShuffle(x.Exchange, r.partitions(x.Exchange))
		return x
	}
	x.writer = r.out
	if id != stage.Result {
		x.spool, x.writer = spill.NewSpool(r.env.Memory, r.newFile(), math.MaxInt64), spoolWriter{x}
	}
	if x.Limit != nil {
		x.writer, x.limiter = sequence.Limited(x.writer, r.plan.Columns.Types(x.Columns), *x.Limit)
	}
	return x
}

func (r *runner) buildSide(x *exchange) join.Build {
	return join.Build{Shuffle: x.shuffle, Keys: stage.Positions(x.Keys, x.Columns), Memory: r.env.Memory, Workers: r.workers}
}

// openProbe starts the probe side of a shuffle join, partitioned as its build side is.
func (r *runner) openProbe(id stage.ExchangeID, j *stage.Join) {
	x := r.plan.Exchanges[id]
	r.exchanges[id] = &exchange{Exchange: x, shuffle: r.newShuffle(x, r.exchange(j.Build).shuffle.Partitions())}
}

// The number of partitions. Each takes an open page in every worker.
const (
	// partitionBytes lets a reducer's hash table or sort stay in its core's cache.
	partitionBytes = 512 << 10
	// leastPartitions keeps all workers busy even if an estimate was far too low.
	leastPartitions = 16
	// mostPartitions is where writing to them starts to miss the cache.
	mostPartitions = 256
	// Up to smallExchange bytes, there is one.
	smallExchange = 32 << 10
)

func (r *runner) partitions(x *stage.Exchange) int {
	if x.Limit != nil || len(x.Keys)+len(x.Order) == 0 {
		return 1
	}
	affordable := max(int(r.share()/2/memory.PageSize), 1)
	if asked := r.plan.Settings.Reducers; asked > 0 {
		return min(asked, affordable)
	}
	if x.Bytes <= smallExchange {
		return 1
	}
	wanted := int(min(x.Bytes/partitionBytes, mostPartitions))
	return min(max(wanted, leastPartitions, 4*r.workers), affordable)
}

func (r *runner) newShuffle(x *stage.Exchange, partitions int) *shuffle.Shuffle {
	spec := shuffle.Spec{Partitions: partitions, Sorted: x.Arrangement == stage.Sorted, Reducers: r.plan.Settings.Reducers}
	if x.Combine {
		spec.Types = aggregate.PartialTypes(x, r.plan.Columns)
		for position := range spec.Types {
			spec.Columns = append(spec.Columns, position)
		}
		spec.Keys = spec.Columns[:len(x.Keys)]
		return shuffle.New(r.ctx, spec, r.shuffleEnv())
	}
	input := x.Uses()
	spec.Types = r.plan.Columns.Types(x.Columns)
	spec.Keep = sequence.Needed(x.Limit)
	spec.Columns = stage.Positions(x.Columns, input)
	spec.Keys = stage.Positions(x.Keys, input)
	spec.Order = OrderOf(x)
	return shuffle.New(r.ctx, spec, r.shuffleEnv())
}

// OrderOf returns the order of a Sorted exchange, by positions in the batches that are written to it.
func OrderOf(x *stage.Exchange) (order shuffle.Order) {
	input := x.Uses()
	for _, key := range x.Order {
		order = append(order, shuffle.SortKey{Column: slices.Index(input, key.Column), Order: key.Order})
	}
	return order
}

func (r *runner) shuffleEnv() shuffle.Env {
	return shuffle.Env{Memory: r.env.Memory, NewFile: r.newFile, Workers: r.workers, SortBuffer: r.plan.Settings.SortBuffer}
}

// seal readies the exchange for its first reader.
func (x *exchange) seal() error {
	if x.sealed || x.shuffle == nil {
		return nil
	}
	x.sealed = true
	return x.shuffle.Seal()
}

// held returns the memory that evict would free.
func (x *exchange) held() int64 {
	switch {
	case x.spool != nil:
		return x.spool.Held()
	case x.shuffle == nil:
		return 0
	case x.table != nil:
		return x.shuffle.Held() + x.table.Held()
	default:
		return x.shuffle.Held()
	}
}

// evict moves the exchange to disk.
func (x *exchange) evict() error {
	if x.spool != nil {
		return x.spool.Evict()
	}
	x.dropTable()
	return x.shuffle.Evict()
}

func (x *exchange) dropTable() {
	if x.table != nil {
		x.table.Close()
		x.table = nil
	}
}

// drop gives back all that an exchange holds.
func (r *runner) drop(id stage.ExchangeID) {
	x := r.exchanges[id]
	if x == nil {
		return
	}
	delete(r.exchanges, id)
	x.dropTable()
	for _, filter := range x.filters {
		filter.Close()
	}
	if x.shuffle != nil {
		x.shuffle.Close()
	}
	if x.spool != nil {
		x.spool.Reset()
	}
}

// appendAll adds the rows of one InOrder exchange to another.
func (x *exchange) appendAll(from *exchange) error {
	var buffer []byte
	for i := range from.spool.Len() {
		block, err := from.spool.Read(i, &buffer)
		if err == nil {
			err = x.writer.Write(block)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// spoolWriter keeps each chunk of encoded batches as a block of an exchange's spool.
type spoolWriter struct {
	exchange *exchange
}

func (spoolWriter) Encode(dst []byte, b *vector.Batch) ([]byte, error) { return b.Encode(dst), nil }

func (w spoolWriter) Write(chunk []byte) error {
	_, err := w.exchange.spool.Append(chunk)
	return err
}

func (spoolWriter) Close() error { return nil }
