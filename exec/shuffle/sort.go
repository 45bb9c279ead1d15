package shuffle

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"mrsql/internal/memory"
)

// entry stands for a record while it is sorted: eight bytes of its key, as a number.
type entry struct {
	prefix uint64
	ref    Ref
}

// sortBytesPerRow is an entry and its room in the radix sort's second array.
const sortBytesPerRow = 32

// sorter is a stable radix sort of records. It orders entries by eight bytes of their keys, and goes
// back to the records only for entries that tie.
type sorter struct {
	layout *Layout
	pages  *Pages
	// mixed is set if the pages are those of several writers.
	mixed            bool
	entries, scratch []entry
}

// sort returns the entries of pages in key order. They hold until the next call.
func (s *sorter) sort(pages *Pages) []entry {
	s.pages = pages
	s.entries = memory.Resize(s.entries, pages.Rows)[:0]
	s.scratch = memory.Resize(s.scratch, pages.Rows)
	if !s.layout.sorted {
		pages.Each(func(ref Ref, r Record) { s.entries = append(s.entries, entry{r.Hash(), ref}) })
		radixSort(s.entries, s.scratch)
		return s.entries
	}
	telling, depth := s.tellingBytes()
	together := len(telling) == 8 && telling[0] == depth-8
	pages.Each(func(ref Ref, r Record) {
		key := s.key(r)
		if together {
			s.entries = append(s.entries, entry{wordAt(key, depth-8), ref})
			return
		}
		var prefix uint64
		for _, at := range telling {
			prefix <<= 8
			if at < len(key) {
				prefix |= uint64(key[at])
			}
		}
		s.entries = append(s.entries, entry{prefix, ref})
	})
	radixSort(s.entries, s.scratch)
	s.breakTies(s.entries, depth)
	return s.entries
}

// key leaves out the sequence number of one writer's records: they are added in its order, and the sort is stable.
func (s *sorter) key(r Record) []byte {
	key := s.layout.key(r)
	if s.mixed {
		return key
	}
	return key[:len(key)-sequenceBytes]
}

// mostTelling is how far into the keys a prefix looks, in words.
const mostTelling = 5

// tellingBytes returns the first places, at most eight, in which keys differ, and how many bytes of
// a key are settled by them. Markers and the high bytes of small numbers so take no room in a prefix.
func (s *sorter) tellingBytes() (places []int, depth int) {
	// More keys only add places, so the first page shows how far all must be read.
	_, depth = s.differences(&Pages{List: s.pages.List[:min(len(s.pages.List), 1)]}, mostTelling)
	return s.differences(s.pages, (depth+7)/8)
}

func (s *sorter) differences(pages *Pages, words int) (places []int, depth int) {
	var anySet, anyClear [mostTelling]uint64
	pages.Each(func(_ Ref, r Record) {
		key := s.key(r)
		for i := range words {
			word := wordAt(key, 8*i)
			anySet[i] |= word
			anyClear[i] |= ^word
		}
	})
	for ; depth < 8*words && len(places) < 8; depth++ {
		if byte((anySet[depth/8]&anyClear[depth/8])>>(56-depth%8*8)) != 0 {
			places = append(places, depth)
		}
	}
	return places, depth
}

// wordAt returns eight bytes of a key, padded with zeros.
func wordAt(key []byte, at int) uint64 {
	switch rest := len(key) - at; {
	case rest >= 8:
		return binary.BigEndian.Uint64(key[at:])
	case rest <= 0:
		return 0
	case at+8 <= cap(key):
		return binary.BigEndian.Uint64(key[at:at+8]) &^ (1<<(64-8*rest) - 1)
	default:
		var padded [8]byte
		copy(padded[:], key[at:])
		return binary.BigEndian.Uint64(padded[:])
	}
}

// breakTies orders each stretch of equal prefixes by the keys' bytes from depth on.
func (s *sorter) breakTies(entries []entry, depth int) {
	for len(entries) > 1 {
		n := 1
		for n < len(entries) && entries[n].prefix == entries[0].prefix {
			n++
		}
		if n > 1 {
			s.sortFrom(entries[:n], depth)
		}
		entries = entries[n:]
	}
}

// sortFrom sorts entries whose keys agree in their first depth bytes. No key is a prefix of another,
// so once one ends there, all are equal.
func (s *sorter) sortFrom(entries []entry, depth int) {
	if len(entries) <= fewTies {
		s.insertByKey(entries)
		return
	}
	for ; depth < len(s.key(s.pages.At(entries[0].ref))); depth += 8 {
		var differ uint64
		for i := range entries {
			entries[i].prefix = wordAt(s.key(s.pages.At(entries[i].ref)), depth)
			differ |= entries[i].prefix ^ entries[0].prefix
		}
		if differ != 0 {
			radixSort(entries, s.scratch)
			s.breakTies(entries, depth+8)
			return
		}
	}
}

// fewTies is the size up to which comparing whole keys beats taking them a word at a time.
const fewTies = 8

func (s *sorter) insertByKey(entries []entry) {
	var keys [fewTies][]byte
	for i, e := range entries {
		key, j := s.key(s.pages.At(e.ref)), i
		for ; j > 0 && bytes.Compare(keys[j-1], key) > 0; j-- {
			keys[j], entries[j] = keys[j-1], entries[j-1]
		}
		keys[j], entries[j] = key, e
	}
}

// fewEntries is the size below which insertion beats another radix pass.
const fewEntries = 48

// radixSort sorts by prefix, from the highest bits that differ down.
func radixSort(entries, scratch []entry) {
	if len(entries) < fewEntries {
		insertionSort(entries)
		return
	}
	var differ uint64
	for _, e := range entries {
		differ |= e.prefix ^ entries[0].prefix
	}
	if differ == 0 {
		return
	}
	shift := uint(max(bits.Len64(differ)-8, 0)) & 63
	var ends [256]int
	for _, e := range entries {
		ends[byte(e.prefix>>shift)]++
	}
	total := 0
	for digit, count := range ends {
		ends[digit], total = total, total+count
	}
	for _, e := range entries {
		digit := byte(e.prefix >> shift)
		scratch[ends[digit]] = e
		ends[digit]++
	}
	copy(entries, scratch)
	if shift == 0 {
		return
	}
	start := 0
	for _, end := range ends {
		if end-start > 1 {
			radixSort(entries[start:end], scratch)
		}
		start = end
	}
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && entries[j-1].prefix > e.prefix; j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}
