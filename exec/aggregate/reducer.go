package aggregate

import (
	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// Reducer merges the partial rows of one partition after another, for one worker.
type Reducer struct {
	table
	input *shuffle.Shuffle
	room  int64
	next  func(*vector.Batch) error
	// distinct serves in place of the table where it can, if there are keys and no calls.
	distinct *shuffle.Distinct

	partial, results *vector.Batch
	hashes           []uint64
	ids              []int32
}

// NewReducer returns a reducer that gives the exchange's keys and its calls' results to next, and
// takes about room bytes. If a partition does not Fit, input must be spilled.
func NewReducer(x *stage.Exchange, columns *logical.Columns, input *shuffle.Shuffle,
	account *memory.Account, room int64, next func(*vector.Batch) error,
) *Reducer {
	results := columns.Types(x.Keys)
	for _, call := range x.Calls {
		results = append(results, call.Function.Result)
	}
	return &Reducer{
		table: newTable(x, columns, account), input: input, room: room, next: next, distinct: input.NewDistinct(),
		partial: vector.NewBatch(input.Layout().Types()), results: vector.NewBatch(results),
	}
}

// indexBytesPerGroup is what a table takes for a group beyond the size of its record.
const indexBytesPerGroup = 32

// Fits reports whether a table of at most room bytes holds a partition even if no two of its rows merge.
func Fits(input *shuffle.Shuffle, partition int, room int64) bool {
	rows, bytes := input.Size(partition)
	return slack*(bytes+rows*indexBytesPerGroup) <= min(room, maxRoom)
}

// Reduce gives the results of a partition.
func (r *Reducer) Reduce(partition int) error {
	fits := Fits(r.input, partition, r.room)
	onlyKeys := len(r.accumulators) == 0 && len(r.keys.Columns) > 0
	if fits && onlyKeys && r.distinct.Serves(partition) {
		r.distinct.Start(partition)
		return shuffle.Drain(r.distinct, r.giveKeys)
	}

	r.distinct.Close()
	records := r.input.Read(partition, shuffle.Whole)
	take := r.merge
	if !fits {
		records = r.input.ReadByHash(partition, shuffle.Whole)
		take = r.mergeSorted
	}
	defer records.Close()
	if err := shuffle.Drain(records, take); err != nil {
		return err
	}
	if len(r.keys.Columns) == 0 { // even no rows are one group
		r.find(nil, r.keys, nil)
		r.grow(1)
	}
	return r.giveResults()
}

func (r *Reducer) giveKeys(records []shuffle.Record) error {
	r.input.Layout().DecodeBatch(r.partial, records)
	return r.next(r.partial)
}

func (r *Reducer) merge(records []shuffle.Record) error {
	if len(records) == 0 {
		return nil
	}
	r.input.Layout().DecodeBatch(r.partial, records)
	r.hashes = vector.Resize(r.hashes, len(records))
	r.ids = vector.Resize(r.ids, len(records))
	for i, record := range records {
		r.hashes[i] = record.Hash()
	}
	r.find(r.ids, &vector.Batch{Len: len(records), Columns: r.partial.Columns[:r.bounds[0]]}, r.hashes)
	r.grow(r.len())
	for i, accumulator := range r.accumulators {
		if err := accumulator.Merge(r.ids, r.states(r.partial, i)); err != nil {
			return err
		}
	}
	r.measure()
	return nil
}

// sortedRoom is the size of table at which groups that are complete are given out: it stays cached.
const sortedRoom = 1 << 20

// mergeSorted merges records that come in hash order: where the hash changes, all groups are complete.
func (r *Reducer) mergeSorted(records []shuffle.Record) error {
	room := min(r.room, sortedRoom)
	if r.len() == 0 || r.measure() <= room {
		return r.merge(records)
	}
	same := 0
	for last := r.hashes[len(r.hashes)-1]; same < len(records) && records[same].Hash() == last; {
		same++
	}
	if err := r.merge(records[:same]); err != nil {
		return err
	}
	if same == len(records) {
		return r.account.CheckValue("the aggregate of one group", r.measure()/slack)
	}
	if err := r.giveResults(); err != nil {
		return err
	}
	return r.merge(records[same:])
}

func (r *Reducer) giveResults() error {
	return r.drain(r.results, func(from, to int) error {
		for i, accumulator := range r.accumulators {
			if err := accumulator.Results(r.results.Columns[r.bounds[0]+i], from, to); err != nil {
				return err
			}
		}
		return r.next(r.results)
	})
}

// Close gives back the memory.
func (r *Reducer) Close() {
	r.distinct.Close()
	r.table.Close()
}
