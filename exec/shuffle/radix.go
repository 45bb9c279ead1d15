package shuffle

import "math/bits"

// entry stands for a record while it is sorted: eight bytes of its key, as a number.
type entry struct {
	prefix uint64
	ref    Ref
}

// sortBytesPerRow is an entry and its room in the radix sort's second array.
const sortBytesPerRow = 32

const (
	// fewEntries is the size up to which insertion beats another radix pass.
	fewEntries = 24
	// widestDigit is the most bits in a digit whose counts stay in the first cache.
	widestDigit = 13
	// streamingDigit is the bits in a digit of entries that one pass cannot finish.
	streamingDigit = 9
)

// radix is the working memory of a stable sort of entries by their prefixes.
type radix struct {
	// scratch is as long as the entries.
	scratch []entry
	counts  []uint32
}

// digits divides the stretch between the least and the greatest prefix into equal buckets.
type digits struct {
	least uint64
	shift uint
}

func (d digits) of(e entry) uint64 { return (e.prefix - d.least) >> (d.shift & 63) }

// sort gives each entry a bucket of its own if it can, which leaves little to an insertion sort.
func (r *radix) sort(entries []entry) {
	if len(entries) <= fewEntries {
		insertionSort(entries, entries)
		return
	}
	if isSorted(entries) {
		return
	}
	least, greatest := entries[0].prefix, entries[0].prefix
	for _, e := range entries {
		least, greatest = min(least, e.prefix), max(greatest, e.prefix)
	}
	width := bits.Len(uint(len(entries)))
	if width > widestDigit+1 {
		width = streamingDigit
	}
	d := digits{least: least, shift: uint(max(bits.Len64(greatest-least)-min(width, widestDigit), 0))}

	largest := r.scatter(entries, d, int(d.of(entry{prefix: greatest}))+1)
	if d.shift > 0 && largest <= fewEntries {
		insertionSort(entries, r.scratch[:len(entries)])
		return
	}
	copy(entries, r.scratch)
	if d.shift > 0 {
		r.sortBuckets(entries, d)
	}
}

func isSorted(entries []entry) bool {
	var last uint64
	for _, e := range entries {
		if e.prefix < last {
			return false
		}
		last = e.prefix
	}
	return true
}

// scatter copies the entries to scratch in the order of their digits, and returns the size of the largest bucket.
func (r *radix) scatter(entries []entry, d digits, buckets int) (largest uint32) {
	if cap(r.counts) < buckets {
		r.counts = make([]uint32, 2*buckets)
	}
	counts, scratch := r.counts[:buckets], r.scratch
	clear(counts)
	for _, e := range entries {
		counts[d.of(e)]++
	}
	var total uint32
	for digit, count := range counts {
		counts[digit] = total
		total += count
		largest = max(largest, count)
	}
	for _, e := range entries {
		place := &counts[d.of(e)]
		scratch[*place] = e
		*place++
	}
	return largest
}

// sortBuckets finishes entries that are in the order of their digits: large buckets each by itself, and the
// small ones between them together.
func (r *radix) sortBuckets(entries []entry, d digits) {
	done := 0
	for at := 0; at+fewEntries < len(entries); at++ {
		digit, end := d.of(entries[at]), at+fewEntries
		if d.of(entries[end]) != digit {
			continue
		}
		for end < len(entries) && d.of(entries[end]) == digit {
			end++
		}
		insertionSort(entries[done:at], entries[done:at])
		r.sort(entries[at:end])
		done, at = end, end-1
	}
	insertionSort(entries[done:], entries[done:])
}

// insertionSort puts the entries of from into to, which may be the same array.
func insertionSort(to, from []entry) {
	to = to[:len(from)]
	for i, e := range from {
		for ; i > 0 && to[i-1].prefix > e.prefix; i-- {
			to[i] = to[i-1]
		}
		to[i] = e
	}
}
