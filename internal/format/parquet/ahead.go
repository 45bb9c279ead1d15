package parquet

import (
	"cmp"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

// sampledBytes is what is fetched ahead of each chunk for a sample: about its dictionary and first page.
const sampledBytes = 256 << 10

// newWindow returns the window that fetches the scan's column chunks of coming row groups.
func (s *scan) newWindow() *remote.Window {
	files := make([]storage.Info, len(s.Files))
	for i := range s.Files {
		files[i] = s.Files[i].Info
	}
	s.prepared = make([]*input, len(files))
	return s.env.Window(files, s.prepare)
}

// prepare reads the footer of a remote file, and returns the chunks that the scan will read of it.
func (s *scan) prepare(number int, stored storage.File) ([]remote.Span, error) {
	request, err := s.completed(number)
	if err != nil {
		return nil, err
	}
	f, err := withFooter(stored, request.Info, request.Footer)
	if err != nil {
		return nil, err
	}
	in := s.newInput(f, request)
	in.leavesRead = s.leavesRead(in)
	s.prepared[number] = in

	var spans []remote.Span
	for i := range in.metadata.RowGroups {
		if s.wants(in, i) {
			spans = append(spans, s.spans(in, &in.metadata.RowGroups[i])...)
		}
	}
	return spans, nil
}

// leavesRead returns the numbers of the leaves that the scan's columns are made from. A column that
// cannot be read has none, and fails when a reader opens it.
func (s *scan) leavesRead(in *input) (numbers []int) {
	for i, wanted := range in.request.Columns {
		if wanted.Field < 0 {
			continue
		}
		stored, err := in.column(wanted.Field).follow(wanted.Path)
		if err != nil || stored == nil || !stored.isStored() {
			continue
		}
		stored.narrow(s.Types[i], wanted.Used)
		leaves, _ := stored.appendLeaves(nil)
		for _, leaf := range leaves {
			numbers = append(numbers, leaf.firstLeaf)
		}
	}
	return numbers
}

// spans returns where the chunks that are read of a row group lie, with neighbours joined.
func (s *scan) spans(in *input, group *meta.RowGroup) []remote.Span {
	var chunks []remote.Span
	for _, leaf := range in.leavesRead {
		var p pages
		if p.open(in.file, &group.Columns[leaf]) != nil {
			continue // the reader reports it
		}
		if s.sampled > 0 {
			p.end = min(p.end, p.at+sampledBytes)
		}
		chunks = append(chunks, remote.Span{From: p.at, To: p.end})
	}
	slices.SortFunc(chunks, func(a, b remote.Span) int { return cmp.Compare(a.From, b.From) })

	var joined []remote.Span
	for _, chunk := range chunks {
		if last := len(joined) - 1; last >= 0 && chunk.From <= joined[last].To {
			joined[last].To = max(joined[last].To, chunk.To)
		} else {
			joined = append(joined, chunk)
		}
	}
	return joined
}
