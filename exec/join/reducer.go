package join

import (
	"math"
	"sort"

	"mrsql/exec/shuffle"
	"mrsql/exec/spill"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// Reducer is one worker's part in a shuffle join.
type Reducer struct {
	prober       *Prober
	build, probe *shuffle.Shuffle
	account      *memory.Account
	newFile      func() *spill.File
	// room is the largest table that it may build.
	room  int64
	table Table
	batch *vector.Batch
}

// NewReducer returns a reducer that joins the partitions of probe, whose columns are the prober's
// Input. If a partition of the build side does not Fit, both sides must be spilled.
func NewReducer(prober *Prober, probe *shuffle.Shuffle, env shuffle.Env, room int64) *Reducer {
	return &Reducer{
		prober: prober, build: prober.spec.Build, probe: probe,
		account: env.Memory, newFile: env.NewFile, room: room,
		table: Table{account: env.Memory, layout: prober.spec.Build.Layout()},
		batch: vector.NewBatch(probe.Layout().Types()),
	}
}

// Fits reports whether one table of at most room bytes holds a partition of the build side.
func Fits(build *shuffle.Shuffle, partition int, room int64) bool {
	rows, bytes := build.Size(partition)
	return rows <= MaxRows && TableSize(rows, bytes) <= room
}

// Join joins a slice of a partition's probe rows to all its build rows. A join that KeepsBuildRows
// takes only the Whole.
func (r *Reducer) Join(partition int, slice shuffle.Slice) error {
	if !Fits(r.build, partition, r.room) {
		return r.mergeJoin(partition, slice)
	}
	pages := r.build.Pages(partition)
	r.table.owned = r.build.Spilled()
	if r.table.owned {
		pages = new(shuffle.Pages)
		if err := load(pages, r.build.Read(partition, shuffle.Whole), r.account); err != nil {
			return err
		}
	}
	probe := r.probe.Read(partition, slice)
	defer probe.Close()
	return r.withTable(pages, func() error { return r.eachBatch(probe, r.prober.Push) })
}

// withTable runs probe against the table of pages, and then gives the build rows that the join keeps.
func (r *Reducer) withTable(pages *shuffle.Pages, probe func() error) error {
	defer r.table.empty()
	if err := r.table.indexByHash(r.table.take(pages), 1); err != nil {
		return err
	}
	r.table.reserve()
	if !KeepsBuildRows(r.prober.spec.Kind) {
		r.prober.Use(&r.table, nil)
		return probe()
	}
	r.prober.Use(&r.table, NewMatches(&r.table))
	if err := probe(); err != nil {
		return err
	}
	return r.prober.GiveBuildRows(0, r.table.Rows())
}

func (r *Reducer) eachBatch(records shuffle.Stream, take func(*vector.Batch) error) error {
	return shuffle.Drain(records, func(records []shuffle.Record) error {
		r.probe.Layout().DecodeBatch(r.batch, records)
		return take(r.batch)
	})
}

// mergeJoin walks both sides in hash order, with a table of as many build rows as fit at a time.
func (r *Reducer) mergeJoin(partition int, slice shuffle.Slice) error {
	build := &upTo{Stream: r.build.ReadByHash(partition, shuffle.Whole)}
	defer build.Close()
	probe := &upTo{Stream: r.probe.ReadByHash(partition, slice)}
	defer probe.Close()
	r.table.owned = true
	for probe.last < math.MaxUint64 {
		// Half the room is left for the rest of the last hash's rows.
		pages := new(shuffle.Pages)
		build.last = math.MaxUint64
		last, full, err := r.fill(pages, build, r.room/2)
		if err != nil {
			return err
		}
		if full {
			build.last = last
			_, full, err = r.fill(pages, build, r.room)
			if err != nil {
				return err
			}
		}
		probe.last = build.last
		switch {
		case full && len(r.prober.bounds) > 0:
			err = r.joinByBounds(pages, build, probe)
		case full:
			err = r.joinInPasses(pages, build, probe)
		default:
			err = r.withTable(pages, func() error { return r.eachBatch(probe, r.prober.Push) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fill copies records to pages, at least one, until their table would pass room with some left over.
func (r *Reducer) fill(pages *shuffle.Pages, build *upTo, room int64) (last uint64, full bool, err error) {
	for {
		records, err := build.Next()
		if err != nil || len(records) == 0 {
			return last, false, err
		}
		for i, record := range records {
			if pages.Rows > 0 && (TableSize(int64(pages.Rows), pages.Bytes) > room || pages.Rows == MaxRows) {
				build.giveBack(len(records) - i)
				return last, true, nil
			}
			pages.Add(r.account, record)
			last = record.Hash()
		}
	}
}

// joinInPasses joins build rows that do not fit in one table and cannot be told apart by hash. Each
// piece of them meets all the probe rows, which wait on disk with their states between the passes.
func (r *Reducer) joinInPasses(pages *shuffle.Pages, build, probe *upTo) error {
	waiting := spill.NewSpool(r.account, r.newFile(), 0)
	passed := spill.NewSpool(r.account, r.newFile(), 0)
	defer waiting.Reset()
	defer passed.Reset()
	var in, out []byte
	keep := func(b *vector.Batch, states []byte) (err error) {
		out = append(b.Encode(out[:0]), states...)
		_, err = passed.Append(out)
		return err
	}
	if err := r.eachBatch(probe, func(b *vector.Batch) error { return keep(b, nil) }); err != nil {
		return err
	}
	for more := true; ; {
		waiting.Reset()
		waiting, passed = passed, waiting
		err := r.withTable(pages, func() error {
			for i := range waiting.Len() {
				block, err := waiting.Read(i, &in)
				if err == nil {
					err = r.prober.pass(r.batch, r.batch.Decode(block), !more)
				}
				if err == nil && more {
					err = keep(r.batch, r.prober.states)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil || !more {
			return err
		}
		pages = new(shuffle.Pages)
		_, more, err = r.fill(pages, build, r.room)
		if err != nil {
			return err
		}
	}
}

// Close gives back the reducer's memory.
func (r *Reducer) Close() { r.table.Close() }

// upTo is a stream in hash order that ends, for now, after the hash last.
type upTo struct {
	shuffle.Stream
	last    uint64
	records []shuffle.Record
	given   int
}

func (s *upTo) Next() (_ []shuffle.Record, err error) {
	if s.given == len(s.records) {
		s.records, err = s.Stream.Next()
		s.given = 0
	}
	rest := s.records[s.given:]
	n := sort.Search(len(rest), func(i int) bool { return rest[i].Hash() > s.last })
	s.given += n
	return rest[:n], err
}

// giveBack makes the last n records that Next gave come again.
func (s *upTo) giveBack(n int) { s.given -= n }
