package join

import (
	"sync"
	"sync/atomic"

	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// Table finds the build side's records by key. An index gives the key's group, which is the records of
// one hash or of one value of the first key. An entry is a record's place in the order of the groups, so
// the rows of a key lie together and there are no chains to follow. Once built it is safe for concurrent use.
type Table struct {
	account *memory.Account
	layout  *shuffle.Layout
	pages   shuffle.Pages
	// owned is set if the pages are copies, and not the shuffle's own.
	owned bool

	// ranks, if not nil, is the index in place of hashes.
	ranks  *rankIndex
	hashes hashIndex
	// The entries of group g are those from starts[g] up to starts[g+1], or if the table is unique, just g.
	unique bool
	starts []int32
	refs   []shuffle.Ref
	// groups holds the group of each record, in the order of the pages, while the table is built.
	groups   []int32
	reserved int64

	// ranges is built when a join with bounds first needs it.
	ranges   *rangeIndex
	indexing sync.Mutex

	// columns is nil unless the table is broadcast. longest then is the size of its largest record.
	longest int
	columns []column
}

// indexBytesPerRow is a ref, two slots, a group and a start.
const indexBytesPerRow = 8 + 2*4 + 4 + 4

// MaxRows is the most rows in one table, whose slots are numbered in 32 bits.
const MaxRows = 1<<31 - 1<<20

// TableSize returns the memory that a table of some records takes.
func TableSize(rows, bytes int64) int64 { return bytes + rows*indexBytesPerRow }

// Broadcast builds the table of a whole build side. It uses what it can of the side's filters, if it has any.
func Broadcast(build Build, filters []*Filter) (*Table, error) {
	build = build.tuned()
	side := build.Shuffle
	t := &Table{account: build.Memory, layout: side.Layout(), owned: side.Spilled()}
	t.columns, t.longest = make([]column, len(t.layout.Types())), side.Summary().Longest
	partitions := make([]*shuffle.Pages, side.Partitions())
	for i := range partitions {
		partitions[i] = side.Pages(i)
		if t.owned {
			partitions[i] = new(shuffle.Pages)
			if err := load(partitions[i], side.Read(i, shuffle.Whole), t.account); err != nil {
				return nil, err
			}
		}
	}
	parts := t.take(partitions...)

	var err error
	t.ranks, err = newRankIndex(build, filters)
	if err != nil {
		return nil, err
	}
	if t.ranks != nil {
		err = t.indexByRank(parts, build.Keys[0], build.Workers)
	} else {
		err = t.indexByHash(parts, build.Workers)
	}
	t.groups = nil
	t.reserve()
	return t, err
}

// load copies a stream's records to pages, and closes it.
func load(pages *shuffle.Pages, records shuffle.Stream, account *memory.Account) error {
	defer records.Close()
	return shuffle.Drain(records, func(records []shuffle.Record) error {
		for _, r := range records {
			pages.Add(account, r)
		}
		return nil
	})
}

// part is the records of one partition, and where they are among a table's.
type part struct {
	*shuffle.Pages
	firstPage uint32
	firstRow  int
}

// take gives an empty table its records, which are then to be indexed.
func (t *Table) take(partitions ...*shuffle.Pages) []part {
	parts := make([]part, len(partitions))
	for i, pages := range partitions {
		parts[i] = part{Pages: pages, firstPage: uint32(len(t.pages.List)), firstRow: t.pages.Rows}
		t.pages.Join(pages)
	}
	t.refs = memory.Resize(t.refs, t.pages.Rows)
	return parts
}

func eachPart(parts []part, workers int, visit func(partition int, p part)) error {
	return inParallel(workers, func(worker int) error {
		for i := worker; i < len(parts); i += workers {
			visit(i, parts[i])
		}
		return nil
	})
}

// partBatch is few enough records to stay in the nearest cache.
const partBatch = 512

// eachBatch visits the records some at a time, with their places in the table and the number of the first.
func (p part) eachBatch(visit func(row int, refs []shuffle.Ref, records []shuffle.Record)) {
	refs, records := make([]shuffle.Ref, min(p.Rows, partBatch)), make([]shuffle.Record, min(p.Rows, partBatch))
	row, n := p.firstRow, 0
	p.Each(func(ref shuffle.Ref, r shuffle.Record) {
		ref.Page += p.firstPage
		refs[n], records[n] = ref, r
		n++
		if n == len(refs) {
			visit(row, refs, records)
			row, n = row+n, 0
		}
	})
	if n > 0 {
		visit(row, refs[:n], records[:n])
	}
}

// sortByGroup is a counting sort of the records by t.groups, which it overwrites. No two partitions share a group.
func (t *Table) sortByGroup(parts []part, groups, workers int) error {
	t.starts = memory.Resize(t.starts, groups+1)
	clear(t.starts)
	ends := t.starts[1:]
	err := eachPart(parts, workers, func(_ int, p part) {
		for _, group := range t.groups[p.firstRow:][:p.Rows] {
			ends[group]++
		}
	})
	if err != nil {
		return err
	}

	var start int32
	for group, count := range ends {
		ends[group], start = start, start+count
	}
	return eachPart(parts, workers, func(_ int, p part) {
		// The entries are worked out in a loop of their own, so that its cache misses overlap.
		entries := t.groups[p.firstRow:][:p.Rows]
		for i, group := range entries {
			entries[i] = ends[group]
			ends[group]++
		}
		row := 0
		p.Each(func(ref shuffle.Ref, _ shuffle.Record) {
			ref.Page += p.firstPage
			t.refs[entries[row]] = ref
			row++
		})
	})
}

// reserve counts the index against the account.
func (t *Table) reserve() {
	size := int64(8*cap(t.refs) + 4*(cap(t.starts)+cap(t.groups)+cap(t.hashes.slots)))
	if t.ranks != nil {
		size += t.ranks.held()
	}
	t.account.Reserve(size - t.reserved)
	t.reserved = size
}

// search is one worker's look-up of a batch of keys.
type search struct {
	// rows are those that have a group, in order, each beside it.
	rows, groups []int32
	// records is empty, or has the first of each of those groups.
	records []shuffle.Record
	hashes  []uint64
	// The rest is scratch.
	homes   []uint32
	entries []int32
	refs    []shuffle.Ref
	ahead   prefetcher
}

// find looks up n rows of keys. A NULL may find the group of another value.
func (t *Table) find(s *search, keys []*vector.Vector, n int) {
	s.rows, s.groups = vector.Resize(s.rows, n), vector.Resize(s.groups, n)
	if t.ranks != nil {
		s.records = s.records[:0]
		t.ranks.find(s, keys[0].Words)
		return
	}
	s.hashes = vector.Resize(s.hashes, n)
	vector.Hash(s.hashes, keys)
	t.findHashes(s)
}

func (t *Table) firstEntry(group int32) int32 {
	if t.unique {
		return group
	}
	return t.starts[group]
}

func (t *Table) record(entry int32) shuffle.Record { return t.pages.At(t.refs[entry]) }

// Rows returns the number of rows.
func (t *Table) Rows() int { return len(t.refs) }

// Held returns the bytes that the table holds beside the shuffle's.
func (t *Table) Held() int64 {
	held := t.reserved + t.columnBytes()
	if t.ranges != nil {
		held += t.ranges.size()
	}
	if t.owned {
		held += t.pages.Held
	}
	return held
}

// empty drops the records, and keeps the index's arrays for the next ones.
func (t *Table) empty() {
	t.dropRanges()
	if t.owned {
		t.pages.Free(t.account)
	}
	t.pages = shuffle.Pages{}
}

// Close gives back the table's memory.
func (t *Table) Close() {
	t.empty()
	t.account.Release(t.reserved + t.columnBytes())
	*t = Table{account: t.account}
}

// Matches has a bit for each entry of a table, set once a probe row has matched it. Workers share it.
type Matches []atomic.Uint32

// NewMatches returns the bits for a table, none set.
func NewMatches(t *Table) Matches { return make(Matches, (t.Rows()+31)/32) }

func (m Matches) has(entry int32) bool { return m[entry>>5].Load()&(1<<(entry&31)) != 0 }

// set reports whether the bit was set before. It reads first, to keep the cache line shared.
func (m Matches) set(entry int32) bool {
	bit := uint32(1) << (entry & 31)
	return m.has(entry) || m[entry>>5].Or(bit)&bit != 0
}
