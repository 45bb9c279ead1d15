package join

import (
	"math"

	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// fewCandidates is the entries for each probe row up to which trying them all beats a search.
const fewCandidates = 8

// shouldSearch reports whether the join has bounds, and its keys leave the batch many candidates.
func (p *Prober) shouldSearch() bool {
	if len(p.bounds) == 0 {
		return false
	}
	candidates := 0
	for _, row := range p.found.rows {
		candidates += int(p.to[row] - p.from[row])
	}
	return candidates > fewCandidates*p.batch.Len
}

// needsEntriesOnce reports whether a build row's first match is all that the join needs of it.
func (p *Prober) needsEntriesOnce() bool {
	return p.spec.Kind == logical.RightSemi || p.spec.Kind == logical.RightAnti
}

// rangeIndex returns the table's index, which the first prober to need it builds.
func (p *Prober) rangeIndex() *rangeIndex {
	t := p.table
	t.indexing.Lock()
	defer t.indexing.Unlock()
	// A table may serve every round of a loop, and each round needs all its entries again.
	if t.ranges != nil && t.ranges.matches != nil && &t.ranges.matches[0] != &p.matches[0] {
		t.dropRanges()
	}
	if t.ranges == nil {
		t.ranges = newRangeIndex(t, p.bounds, p.maxPairs)
		t.account.Reserve(t.ranges.size())
		if p.needsEntriesOnce() {
			t.ranges.matches = p.matches
		}
	}
	return t.ranges
}

func (t *Table) dropRanges() {
	if t.ranges != nil {
		t.account.Release(t.ranges.size())
		t.ranges = nil
	}
}

// searchRanges pairs each row with the entries of its group that meet its bounds. Where one match settles a
// row, it takes them in rounds of growing length.
func (p *Prober) searchRanges() error {
	index := p.rangeIndex()
	p.computeWords(index)
	if !testsExistence(p.spec.Kind) {
		_, err := p.searchRound(index, math.MaxInt)
		return err
	}
	for most := 1; ; most *= 2 {
		more, err := p.searchRound(index, most)
		if err != nil || !more {
			return err
		}
	}
}

// computeWords sets the batch's words, row by row.
func (p *Prober) computeWords(index *rangeIndex) {
	p.words = vector.Resize(p.words, p.batch.Len*len(p.bounds))
	var key []byte
	for i, b := range p.bounds {
		values, ranks := b.probeValues(p.batch), index.rankings[i]
		for row := range p.batch.Len {
			if ranks == nil {
				p.words[row*len(p.bounds)+i] = b.probeWord(values, row)
				continue
			}
			key = b.appendProbeKey(key[:0], values, row)
			p.words[row*len(p.bounds)+i] = ranks.probeWord(key, b.Strict)
		}
	}
}

// searchRound pairs each row with up to most further entries, and reports whether any row had so many.
func (p *Prober) searchRound(index *rangeIndex, most int) (more bool, err error) {
	p.pairedRows = vector.Resize(p.pairedRows, p.maxPairs)
	p.pairedEntries = vector.Resize(p.pairedEntries, p.maxPairs)
	rows, entries, n := p.pairedRows, p.pairedEntries, 0
	for _, row := range p.found.rows {
		taken := 0
		for ; taken < most; taken++ {
			entry, found := p.nextEntry(index, row)
			if !found {
				break
			}
			rows[n], entries[n] = row, entry
			n++
			if n < len(rows) {
				continue
			}
			if err := p.resolveLater(rows, entries); err != nil {
				return false, err
			}
			n = 0
		}
		more = more || taken == most
	}
	return more, p.resolveLater(rows[:n], entries[:n])
}

// nextEntry moves a row on to the next entry that meets its bounds.
func (p *Prober) nextEntry(index *rangeIndex, row int32) (entry int32, found bool) {
	words := p.words[int(row)*len(p.bounds):][:len(p.bounds)]
	for p.from[row] < p.to[row] {
		place := index.next(int(p.from[row]), int(p.to[row]), words)
		p.from[row] = int32(place + 1)
		if place == int(p.to[row]) {
			break
		}
		entry = index.order[place]
		if !p.needsEntriesOnce() || !p.matches.has(entry) {
			return entry, true
		}
		index.remove(place)
	}
	return 0, false
}
