package shuffle

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"mrsql/internal/memory"
)

// sorter sorts records by their keys. It orders entries by eight bytes of those, and goes
// back to the records only for entries that tie.
type sorter struct {
	layout    *Layout
	pages     *Pages
	fetchSize int
	entries   []entry
	radix     radix
	// depth is how many bytes of a key the prefixes that begin made stand for.
	depth int
}

// sort returns the entries of pages in key order. They hold until the next call.
func (s *sorter) sort(pages *Pages) []entry {
	entries := s.begin(pages)
	if s.layout.sorted {
		s.breakTies(entries, s.depth, len(entries))
	}
	return entries
}

func (s *sorter) reset(pages *Pages) {
	s.pages, s.fetchSize = pages, pages.fetchSize()
	s.entries = memory.Resize(s.entries, pages.Rows)
	s.radix.scratch = memory.Resize(s.radix.scratch, pages.Rows)
}

// begin returns the entries of pages in the order of their prefixes, with ties yet to be broken.
func (s *sorter) begin(pages *Pages) []entry {
	s.reset(pages)
	if s.layout.hashLeads {
		s.depth = 8
		s.takeWords(0)
	} else {
		s.takeTellingBytes()
	}
	s.radix.sort(s.entries)
	return s.entries
}

// takeWords makes the entries, of the eight bytes at one place in each key.
func (s *sorter) takeWords(place int) {
	entries, layout := s.entries[:0], s.layout
	for number, page := range s.pages.List {
		for at := 0; at < len(page); {
			for end := fetchStride(page, at); at < end; {
				r := recordAt(page[at:])
				entries = append(entries, entry{looseWordAt(layout.key(r), place), Ref{Page: uint32(number), Offset: uint32(at)}})
				at += len(r)
			}
		}
	}
}

func (s *sorter) takeTellingBytes() {
	var telling []int
	telling, s.depth = s.tellingBytes()
	if len(telling) == 8 && telling[0] == s.depth-8 {
		s.takeWords(telling[0])
		return
	}
	entries := s.entries[:0]
	s.pages.Each(func(ref Ref, r Record) {
		key := s.layout.key(r)
		var prefix uint64
		for _, at := range telling {
			prefix <<= 8
			if at < len(key) {
				prefix |= uint64(key[at])
			}
		}
		entries = append(entries, entry{prefix, ref})
	})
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
		key := s.layout.key(r)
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
func wordAt(key []byte, at int) (word uint64) {
	if at+8 <= cap(key) {
		beyond := uint(max(at+8-len(key), 0))
		return binary.BigEndian.Uint64(key[at:at+8]) >> (8 * beyond) << (8 * beyond)
	}
	for i := at; i < len(key); i++ {
		word |= uint64(key[i]) << (56 - 8*(i-at))
	}
	return word
}

// looseWordAt returns eight bytes of a record's key, padded with whatever follows it. No key is a prefix of another,
// so the padding never decides between keys that agree up to there.
func looseWordAt(key []byte, at int) uint64 {
	at = min(at, len(key))
	return binary.BigEndian.Uint64(key[at : at+8])
}

// breakTies orders each stretch of equal prefixes by the keys' bytes from depth on. It stops once
// the wanted number of entries are in their places, and returns how many are.
func (s *sorter) breakTies(entries []entry, depth, wanted int) (settled int) {
	fetched := 0
	for settled < min(wanted, len(entries)) {
		end, prefix := settled+1, entries[settled].prefix
		for end < len(entries) && entries[end].prefix == prefix {
			end++
		}
		if end-settled > 1 {
			// The records of a few ties are too few to wait for each other, so those of the next are fetched too.
			for fetched = max(fetched, settled); fetched < min(settled+2*readAhead, len(entries)); fetched++ {
				s.pages.fetch(entries[fetched].ref, s.fetchSize)
			}
			s.sortFrom(entries[settled:end], depth)
		}
		settled = end
	}
	return settled
}

// sortFrom sorts entries whose keys agree in their first depth bytes.
func (s *sorter) sortFrom(entries []entry, depth int) {
	if len(entries) <= fewTies {
		s.insertByKey(entries)
		return
	}
	first := s.layout.key(s.pages.At(entries[0].ref))
	if depth >= len(first) {
		return // no key is a prefix of another, so all are equal
	}
	// What the first and the last key share, all mostly do, which saves a pass over the records.
	last := s.layout.key(s.pages.At(entries[len(entries)-1].ref))
	guess := firstDifference(last, first, depth, len(first)-1)
	shared := s.takeWordsAfter(entries, first, depth, guess)
	if shared < guess {
		s.takeWordsAfter(entries, first, shared, shared)
	}
	s.radix.sort(entries)
	s.breakTies(entries, shared+8, len(entries))
}

// takeWordsAfter sets the prefixes to the eight bytes at place. It returns how far, from depth up to place,
// all keys agree with first.
func (s *sorter) takeWordsAfter(entries []entry, first []byte, depth, place int) (shared int) {
	pages, layout := s.pages, s.layout
	shared = place
	for i := range entries {
		if i+readAhead < len(entries) {
			pages.fetch(entries[i+readAhead].ref, s.fetchSize)
		}
		key := layout.key(pages.At(entries[i].ref))
		entries[i].prefix = looseWordAt(key, place)
		shared = firstDifference(key, first, depth, shared)
	}
	return shared
}

// firstDifference returns the first place from depth on where the keys of two records differ, or else limit,
// which lies within b.
func firstDifference(a, b []byte, depth, limit int) int {
	for at := depth; at < limit; at += 8 {
		differ := le.Uint64(a[at:at+8]) ^ le.Uint64(b[at:at+8])
		if differ != 0 {
			return min(limit, at+bits.TrailingZeros64(differ)/8)
		}
	}
	return limit
}

// fewTies is the size up to which comparing whole keys beats taking them a word at a time.
const fewTies = 3

func (s *sorter) insertByKey(entries []entry) {
	var keys [fewTies][]byte
	for i, e := range entries {
		key, j := s.layout.key(s.pages.At(e.ref)), i
		for ; j > 0 && bytes.Compare(keys[j-1], key) > 0; j-- {
			keys[j], entries[j] = keys[j-1], entries[j-1]
		}
		keys[j], entries[j] = key, e
	}
}
