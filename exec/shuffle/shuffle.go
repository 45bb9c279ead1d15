package shuffle

import (
	"context"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"mrsql/exec/spill"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Spec describes a shuffle. Columns, Keys and Order are positions in the batches that writers take.
type Spec struct {
	// Columns, of the given Types, are what records hold.
	Columns []int
	Types   []types.Type
	// Keys are hashed. Their hash picks one of Partitions; for a total order, its keys do.
	Keys       []int
	Partitions int
	// Sorted orders the records by the hash and the values of Keys, if there are any, then by Order,
	// then by task and place in the task.
	Sorted bool
	Order  Order
	// Keep, if positive, lets a sorted shuffle drop all but so many first rows.
	Keep int64
	// Reducers, if positive, is about how many ranges a sorted shuffle has at most.
	Reducers int
}

// Env is what a shuffle works with.
type Env struct {
	Memory  *memory.Account
	NewFile func() *spill.File
	Workers int
	// SortBuffer, if positive, is the bytes of records at which a writer spills even with memory to spare.
	SortBuffer int64
}

// Summary is what is known of a shuffle's rows.
type Summary struct {
	Rows, Bytes int64
	// Longest is the size of the largest record.
	Longest int
	// NullKeys is set if any key of a hashed shuffle is NULL.
	NullKeys bool
	// Min and Max bound the words of a hashed shuffle's first key.
	Min, Max int64
}

func emptySummary() Summary { return Summary{Min: math.MaxInt64, Max: math.MinInt64} }

func (s *Summary) add(other Summary) {
	s.Rows += other.Rows
	s.Bytes += other.Bytes
	s.Longest = max(s.Longest, other.Longest)
	s.NullKeys = s.NullKeys || other.NullKeys
	s.Min = min(s.Min, other.Min)
	s.Max = max(s.Max, other.Max)
}

// Shuffle is the rows of one exchange. It is written, then sealed, then read. Writers and streams work
// in parallel, each on one goroutine; its other methods are for the time between stages.
type Shuffle struct {
	ctx    context.Context
	spec   Spec
	env    Env
	layout *Layout
	// wholeBytes is the largest partition in memory that one task sorts by itself.
	wholeBytes int64

	partitions []partition
	summary    Summary
	spilled    bool
	files      []*spill.File

	sampling  sync.Once
	splitters *splitters
	// sorters are those of streams that have been closed.
	sorters chan *sorter
}

// partition is the records of some hashes, or of a stretch of a total order.
type partition struct {
	// pages are in memory and not sorted.
	pages       Pages
	runs        []*run
	rows, bytes int64
}

// New returns an empty shuffle, whose spilling stops when ctx ends.
func New(ctx context.Context, spec Spec, env Env) *Shuffle {
	return &Shuffle{
		ctx: ctx, spec: spec, env: env,
		layout:     newLayout(&spec),
		wholeBytes: min(max(env.Memory.Limit()/32/int64(env.Workers), rangeBytes), mostWholeBytes),
		partitions: make([]partition, max(spec.Partitions, 1)),
		summary:    emptySummary(),
		files:      make([]*spill.File, env.Workers),
		sorters:    make(chan *sorter, env.Workers),
	}
}

// Layout returns the layout of the records.
func (s *Shuffle) Layout() *Layout { return s.layout }

// Summary describes what the writers that were collected wrote.
func (s *Shuffle) Summary() Summary { return s.summary }

// Partitions returns the number of partitions.
func (s *Shuffle) Partitions() int { return len(s.partitions) }

// PartitionOf returns which of n partitions a hash belongs to. It goes by the high bits, so that
// records in hash order are also in partition order, and the low bits are left for hash tables.
func PartitionOf(hash uint64, n int) int { return int(hash >> 32 * uint64(n) >> 32) }

// Size returns the number of records in a partition, and their bytes.
func (s *Shuffle) Size(partition int) (rows, bytes int64) {
	return s.partitions[partition].rows, s.partitions[partition].bytes
}

// Spilled reports whether the records of a sealed shuffle are on disk; otherwise all are in memory.
func (s *Shuffle) Spilled() bool { return s.spilled }

// Held returns the bytes that are in memory.
func (s *Shuffle) Held() (held int64) {
	for i := range s.partitions {
		held += s.partitions[i].pages.Held
		for _, r := range s.partitions[i].runs {
			held += r.held()
		}
	}
	return held
}

// file returns the one spill file of a worker.
func (s *Shuffle) file(worker int) *spill.File {
	if s.files[worker] == nil {
		s.files[worker] = s.env.NewFile()
	}
	return s.files[worker]
}

// Seal ends the writing. If anything was spilled then all is, which leaves memory to the readers.
func (s *Shuffle) Seal() error {
	if s.spilled {
		return s.Evict()
	}
	var jobs []func(*spill.File) error
	for i := range s.partitions {
		p := &s.partitions[i]
		if !s.isCut(p) {
			continue
		}
		for _, r := range p.runs {
			jobs = append(jobs, func(*spill.File) error {
				r.entries = (&sorter{layout: s.layout}).sort(&r.pages)
				s.env.Memory.Reserve(entryBytes * int64(len(r.entries)))
				return nil
			})
		}
	}
	return s.inParallel(jobs)
}

// Evict spills all that is in memory, and merges runs until one merge can read those of a partition.
func (s *Shuffle) Evict() error {
	s.spilled = true
	var jobs []func(*spill.File) error
	for i := range s.partitions {
		p := &s.partitions[i]
		if p.pages.Rows > 0 {
			jobs = append(jobs, func(file *spill.File) error { return s.spillPages(p, file) })
		}
		for _, r := range p.runs {
			if r.file == nil {
				jobs = append(jobs, func(file *spill.File) error { return s.spillRun(r, file) })
			}
		}
	}
	for ok := true; ok; ok = len(jobs) > 0 {
		if err := s.inParallel(jobs); err != nil {
			return err
		}
		jobs = s.mergePass()
	}
	return nil
}

// evictedPages is how many pages of a partition become one run, so that sorting them takes little memory.
const evictedPages = 64

func (s *Shuffle) spillPages(p *partition, file *spill.File) error {
	defer p.pages.Free(s.env.Memory)
	order := sorter{layout: s.layout}
	for list := range slices.Chunk(p.pages.List, evictedPages) {
		pages := Pages{List: list}
		pages.Each(func(Ref, Record) { pages.Rows++ })
		r, err := s.spillStream(&entryStream{pages: &pages, entries: order.sort(&pages), batchRows: spillRows}, file)
		if err != nil {
			return err
		}
		p.runs = append(p.runs, r)
	}
	return nil
}

func (s *Shuffle) spillRun(r *run, file *spill.File) error {
	spilled, err := s.spillStream(s.open(r, Range{}, Whole, spillRows), file)
	if err != nil {
		return err
	}
	r.free(s.env.Memory)
	*r = *spilled
	return nil
}

// fanIn returns how many runs one merge may read: a block of each must fit in its worker's memory.
func (s *Shuffle) fanIn() int {
	room := s.env.Memory.Limit() / 4 / int64(s.env.Workers)
	if s.env.SortBuffer > 0 {
		room = min(room, max(s.env.SortBuffer, 4*memory.PageSize))
	}
	return int(max(room/int64(max(memory.PageSize, s.summary.Longest)), 2))
}

// mergePass plans the next pass: in each partition with too many runs, merges of just enough of them.
func (s *Shuffle) mergePass() (jobs []func(*spill.File) error) {
	fanIn := s.fanIn()
	for i := range s.partitions {
		p := &s.partitions[i]
		var merged []*run
		for len(p.runs) > 1 && len(p.runs)+len(merged) > fanIn {
			n := min(fanIn, len(p.runs), len(p.runs)+len(merged)-fanIn+1)
			inputs, output := p.runs[:n], new(run)
			p.runs, merged = p.runs[n:], append(merged, output)
			jobs = append(jobs, func(file *spill.File) error {
				r, err := s.spillStream(s.merge(inputs, Range{}, Whole), file)
				if err == nil {
					*output = *r
				}
				return err
			})
		}
		p.runs = append(p.runs, merged...)
	}
	return jobs
}

func (s *Shuffle) inParallel(jobs []func(*spill.File) error) error {
	var group errgroup.Group
	for worker := range min(s.env.Workers, len(jobs)) {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			for i := worker; i < len(jobs) && err == nil; i += s.env.Workers {
				err = jobs[i](s.file(worker))
			}
			return err
		})
	}
	return group.Wait()
}

// Slice is one of several equal shares of a partition, which spread a hot key over several tasks.
type Slice struct {
	Index, Of int
}

// Whole is the slice that is all of a partition.
var Whole = Slice{Of: 1}

// Pages returns the records of a partition of a hashed shuffle that is not spilled, in place.
func (s *Shuffle) Pages(partition int) *Pages { return &s.partitions[partition].pages }

// Read returns the records of a partition of a hashed shuffle in any order.
func (s *Shuffle) Read(partition int, slice Slice) Stream {
	p := &s.partitions[partition]
	inMemory := &pageStream{}
	for i := slice.Index; i < len(p.pages.List); i += slice.Of {
		inMemory.pages = append(inMemory.pages, p.pages.List[i])
	}
	streams := chain{inMemory}
	for _, r := range p.runs {
		streams = append(streams, s.open(r, Range{}, slice, vector.BatchRows))
	}
	return &streams
}

// ReadByHash returns the records of a partition of a hashed, spilled shuffle in the order of their hashes.
func (s *Shuffle) ReadByHash(partition int, slice Slice) Stream {
	p := &s.partitions[partition]
	if len(p.pages.List) > 0 {
		return failedStream{fault.New(fault.Bug, "internal error: a shuffle is read in hash order before it is spilled")}
	}
	return s.merge(p.runs, Range{}, slice)
}

// failedStream gives an error in place of records.
type failedStream struct{ err error }

func (f failedStream) Next() ([]Record, error) { return nil, f.err }

func (failedStream) Close() {}

// Discard gives back the memory of a partition that will not be read again. Tasks may call it.
func (s *Shuffle) Discard(partition int) {
	p := &s.partitions[partition]
	p.pages.Free(s.env.Memory)
	for _, r := range p.runs {
		if r.file == nil {
			r.free(s.env.Memory)
		}
	}
	p.runs = nil
}

// Close gives back all memory and files.
func (s *Shuffle) Close() {
	for partition := range s.partitions {
		s.Discard(partition)
	}
	for _, file := range s.files {
		if file != nil {
			file.Close()
		}
	}
}
