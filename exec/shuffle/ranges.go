package shuffle

import (
	"bytes"
	"slices"
	"sort"

	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// Range is the keys of a partition from one bound up to another. A nil bound is open.
type Range struct {
	partition int
	from, to  []byte
}

// within returns the stretch of n sorted keys that lies in the range.
func (r Range) within(n int, key func(int) []byte) (from, to int) {
	first := func(bound []byte) int {
		return sort.Search(n, func(i int) bool { return bytes.Compare(key(i), bound) >= 0 })
	}
	to = n
	if r.to != nil {
		to = first(r.to)
	}
	if r.from != nil {
		from = first(r.from)
	}
	return from, to
}

const (
	// rangeBytes is small, so that a task's output can wait in memory for the tasks before it.
	rangeBytes = 4 << 20
	// mostWholeBytes is where a sort that misses the cache starts to lose to a merge of ranges.
	mostWholeBytes = 32 << 20
	// blocksPerRange is how many blocks of each spilled run a range spans at least, as it also reads
	// one that it shares with its neighbour.
	blocksPerRange = 4
)

// pagesPerRange returns the size of a range in memory.
func (s *Shuffle) pagesPerRange() int {
	if s.spec.Reducers > 0 {
		return max(1, int(s.summary.Bytes/memory.PageSize)/s.spec.Reducers)
	}
	return rangeBytes / memory.PageSize
}

// isCut reports whether a partition is too large for one task.
func (s *Shuffle) isCut(p *partition) bool {
	if s.spilled || s.spec.Reducers > 0 {
		return p.bytes > int64(s.pagesPerRange())*memory.PageSize
	}
	// So much that other workers would wait for it is shared out, even if one could sort it.
	share := max(s.summary.Bytes/int64(2*s.env.Workers), rangeBytes)
	return p.bytes > min(share, s.wholeBytes)
}

// Ranges cuts a sealed, sorted shuffle into ranges, in order. Rows that must stay together are in one range.
func (s *Shuffle) Ranges() (ranges []Range) {
	for i := range s.partitions {
		if p := &s.partitions[i]; s.isCut(p) {
			ranges = append(ranges, s.cut(i)...)
		} else if p.rows > 0 {
			ranges = append(ranges, Range{partition: i})
		}
	}
	return ranges
}

// cut returns ranges of about equal size, by one sampled key for each page of a partition's runs.
func (s *Shuffle) cut(partition int) []Range {
	var samples []bound
	step := s.pagesPerRange()
	runs := s.partitions[partition].runs
	if s.spilled {
		step = max(step, blocksPerRange*len(runs))
	}
	for _, r := range runs {
		for _, b := range r.blocks {
			samples = append(samples, b.first)
		}
		for page := range len(r.pages.List) {
			e := r.entries[page*len(r.entries)/len(r.pages.List)]
			samples = append(samples, boundOf(s.layout.key(r.pages.At(e.ref))))
		}
	}
	slices.SortFunc(samples, func(a, b bound) int { return bytes.Compare(a.bytes(), b.bytes()) })
	ranges := []Range{{partition: partition}}
	for i := step; i < len(samples); i += step {
		cut := bytes.Clone(samples[i].bytes())
		if len(s.spec.Keys) > 0 {
			cut = cut[:groupHashBytes]
		}
		if last := &ranges[len(ranges)-1]; !bytes.Equal(cut, last.from) {
			last.to = cut
			ranges = append(ranges, Range{partition: partition, from: cut})
		}
	}
	return ranges
}

// ReadRange returns the records of a range in key order. The zero Range is all of the first partition.
func (s *Shuffle) ReadRange(keys Range) Stream {
	p := &s.partitions[keys.partition]
	if s.spilled || s.isCut(p) {
		merged := s.merge(p.runs, keys, Whole)
		if s.isHot(keys) {
			return newPipeline(s.ctx, merged)
		}
		return merged
	}
	all := new(Pages)
	for _, r := range p.runs {
		all.Join(&r.pages)
	}
	return s.sortNow(all)
}

// isHot reports whether a range in memory is over a worker's share of all rows, as when one key has most of them.
// Other workers will then be idle while it is read, so its merge may take a core of its own.
func (s *Shuffle) isHot(keys Range) bool {
	if s.spilled {
		return false
	}
	rows := 0
	for _, r := range s.partitions[keys.partition].runs {
		rows += len(r.entriesIn(keys, s.layout))
	}
	return rows > vector.BatchRows && int64(rows) > s.summary.Rows/int64(s.env.Workers)
}

// DiscardRange gives back the memory of a range that will not be read again, unless others share it.
func (s *Shuffle) DiscardRange(keys Range) {
	if !s.isCut(&s.partitions[keys.partition]) {
		s.Discard(keys.partition)
	}
}
