package join

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"mrsql/exec/shuffle"
	"mrsql/internal/memory"
)

// Table finds the build side's records by hash. Its entries are grouped by bucket, so the rows of a
// key lie together and there are no chains to follow. Once built it is safe for concurrent use.
type Table struct {
	account *memory.Account
	pages   shuffle.Pages
	// owned is set if the pages are copies, and not the shuffle's own.
	owned bool

	// Each partition has 1<<bucketBits buckets, so that partitions can be indexed in parallel.
	partitions int
	bucketBits uint
	// The entries of bucket b are entries[starts[b]:starts[b+1]].
	starts   []uint32
	entries  []entry
	reserved int64
}

type entry struct {
	hash uint64
	ref  shuffle.Ref
}

// indexBytesPerRow is an entry, and at most two buckets.
const indexBytesPerRow = 16 + 2*4

// MaxRows is the most rows in one table.
const MaxRows = 1<<31 - 1

// TableSize returns the memory that a table of some records takes.
func TableSize(rows, bytes int64) int64 { return bytes + rows*indexBytesPerRow }

// Broadcast builds the table of a whole build side.
func Broadcast(build *shuffle.Shuffle, account *memory.Account, workers int) (*Table, error) {
	t := &Table{account: account, owned: build.Spilled()}
	parts := make([]*shuffle.Pages, build.Partitions())
	for i := range parts {
		parts[i] = build.Pages(i)
		if t.owned {
			parts[i] = new(shuffle.Pages)
			if err := load(parts[i], build.Read(i, shuffle.Whole), account); err != nil {
				return nil, err
			}
		}
	}
	t.index(parts, workers)
	return t, nil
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

// parallelRows is the size of table from which starting goroutines pays.
const parallelRows = 1 << 15

// index makes t the table of some partitions, all there are or only one.
func (t *Table) index(parts []*shuffle.Pages, workers int) {
	firstPage := make([]int, len(parts))
	firstRow := make([]int, len(parts))
	for i, part := range parts {
		firstPage[i] = len(t.pages.List)
		firstRow[i] = t.pages.Rows
		t.pages.Join(part)
	}
	t.partitions = len(parts)
	t.bucketBits = uint(bits.Len(uint(t.pages.Rows / len(parts))))
	t.starts = memory.Resize(t.starts, len(parts)<<t.bucketBits+1)
	t.entries = memory.Resize(t.entries, t.pages.Rows)
	size := int64(4*cap(t.starts) + 16*cap(t.entries))
	t.account.Reserve(size - t.reserved)
	t.reserved = size

	t.starts[0] = 0
	if t.pages.Rows < parallelRows {
		workers = 1
	}
	var group sync.WaitGroup
	work := func(worker int) {
		for i := worker; i < len(parts); i += workers {
			t.indexPartition(i, parts[i], uint32(firstPage[i]), uint32(firstRow[i]))
		}
	}
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}

// indexPartition is a counting sort of one partition's records by bucket.
func (t *Table) indexPartition(partition int, part *shuffle.Pages, firstPage, firstRow uint32) {
	ends := t.starts[partition<<t.bucketBits+1:][:1<<t.bucketBits]
	mask := uint64(len(ends) - 1)
	clear(ends)
	part.Each(func(_ shuffle.Ref, r shuffle.Record) { ends[r.Hash()&mask]++ })
	for bucket, count := range ends {
		ends[bucket], firstRow = firstRow, firstRow+count
	}
	part.Each(func(ref shuffle.Ref, r shuffle.Record) {
		hash := r.Hash()
		ref.Page += firstPage
		t.entries[ends[hash&mask]] = entry{hash, ref}
		ends[hash&mask]++
	})
}

// buckets sets from[i] and to[i] to the entries that may have hashes[i]. It is a loop of its own,
// without branches, so that the cache misses of many rows overlap.
func (t *Table) buckets(from, to []uint32, hashes []uint64) {
	shift := t.bucketBits & 63
	mask := uint64(1)<<shift - 1
	for i, hash := range hashes {
		bucket := shuffle.PartitionOf(hash, t.partitions)<<shift | int(hash&mask)
		from[i], to[i] = t.starts[bucket], t.starts[bucket+1]
	}
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return len(t.entries) }

// Held returns the bytes that the table holds beside the shuffle's.
func (t *Table) Held() int64 {
	if t.owned {
		return t.reserved + t.pages.Held
	}
	return t.reserved
}

// empty drops the records, and keeps the index's arrays for the next ones.
func (t *Table) empty() {
	if t.owned {
		t.pages.Free(t.account)
	}
	t.pages = shuffle.Pages{}
}

// Close gives back the table's memory.
func (t *Table) Close() {
	t.empty()
	t.account.Release(t.reserved)
	t.starts, t.entries, t.reserved = nil, nil, 0
}

// Matches has a bit for each entry of a table, set once a probe row has matched it. Workers share it.
type Matches []atomic.Uint32

// NewMatches returns the bits for a table, none set.
func NewMatches(t *Table) Matches { return make(Matches, (len(t.entries)+31)/32) }

func (m Matches) has(entry uint32) bool { return m[entry/32].Load()&(1<<(entry%32)) != 0 }

// set reports whether the bit was set before. It reads first, to keep the cache line shared.
func (m Matches) set(entry uint32) bool {
	bit := uint32(1) << (entry % 32)
	return m.has(entry) || m[entry/32].Or(bit)&bit != 0
}
