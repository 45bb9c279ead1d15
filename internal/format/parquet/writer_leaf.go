package parquet

import (
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
)

// leafWriter makes a leaf's chunk of each row group.
type leafWriter struct {
	*node
	path      []string
	valueType types.Type
	pageBytes int

	// A chunk's pages have codes until its dictionary is full, and from then on plain values.
	dictionary *dictionaryBuilder
	isCoding   bool
	open       openPage
	// dictionaryPage is made last, and stands first.
	dictionaryPage []byte
	pages          [][]byte
	chunk          meta.ColumnMetaData

	chunkBounds, fileBounds extremes
}

// openPage is the data page that is being filled.
type openPage struct {
	repetitions, definitions []byte
	codes                    []int32
	values                   []byte
	// present counts the values that are not NULL.
	present int
}

func (p *openPage) size() int {
	return len(p.repetitions) + len(p.definitions) + 4*len(p.codes) + len(p.values)
}

func (p *openPage) nulls() int64 { return int64(len(p.definitions) - p.present) }

func newLeafWriter(n *node, path []string, t types.Type, pageBytes int) *leafWriter {
	l := &leafWriter{node: n, path: path, valueType: t, pageBytes: pageBytes}
	if pageBytes >= leastDictionaryBytes && suitsDictionary(t) {
		l.dictionary = newDictionaryBuilder(t)
		l.isCoding = true
	}
	return l
}

// size returns about the bytes that the chunk has so far.
func (l *leafWriter) size() int { return int(l.chunk.TotalCompressedSize) + len(l.open.values) }

// add takes whole rows, so that no row is divided between pages.
func (l *leafWriter) add(e *encoder, rows leveled) (err error) {
	values := rows.values
	if l.valueType.Kind == types.JSON {
		values = e.validJSON(values)
	}
	if l.repetition > 0 {
		l.open.repetitions = append(l.open.repetitions, rows.repetitions...)
	}
	l.open.definitions = append(l.open.definitions, rows.definitions...)
	l.open.present += values.Len()

	if l.isCoding {
		l.open.codes = l.dictionary.appendCodes(l.open.codes, values, e.hash(values))
		if l.dictionary.held() > dictionaryPages*l.pageBytes {
			return l.endCoding(e)
		}
	} else {
		l.chunkBounds.add(values)
		l.open.values, err = appendPlain(l.open.values, values, l.Type.V)
	}
	if err != nil || l.open.size() < l.pageBytes {
		return err
	}
	return l.endPage(e)
}

func (l *leafWriter) endPage(e *encoder) error {
	if len(l.open.definitions) == 0 {
		return nil
	}
	encoding := meta.Plain
	if l.isCoding && l.dictionary.entries.Len() > 0 {
		encoding = meta.RLEDictionary
	}
	page, err := e.dataPage(l, encoding)
	if err != nil {
		return err
	}

	l.count(page, meta.DataPage, encoding)
	l.pages = append(l.pages, page.stored)
	l.chunk.NumValues += int64(len(l.open.definitions))
	l.chunk.Statistics.NullCount += l.open.nulls()
	p := &l.open
	*p = openPage{repetitions: p.repetitions[:0], definitions: p.definitions[:0], codes: p.codes[:0], values: p.values[:0]}
	if cap(p.values) > 4*l.pageBytes {
		p.values = nil // or each column would keep the room of its largest batch
	}
	// Not every reader goes back to codes after a plain page.
	l.isCoding = encoding == meta.RLEDictionary
	return nil
}

// endCoding ends the last page of codes, and makes the dictionary's page.
func (l *leafWriter) endCoding(e *encoder) error {
	if err := l.endPage(e); err != nil {
		return err
	}
	l.isCoding = false
	if l.dictionary.entries.Len() == 0 {
		return nil
	}

	l.chunkBounds.add(l.dictionary.entries)
	page, err := e.dictionaryPage(l.dictionary.entries, l.Type.V)
	if err != nil {
		return err
	}
	l.count(page, meta.DictionaryPage, meta.Plain)
	l.dictionaryPage = page.stored
	l.dictionary.reset(dictionaryPages * l.pageBytes)
	return nil
}

func (l *leafWriter) count(page finishedPage, kind meta.PageType, encoding meta.Encoding) {
	l.chunk.TotalCompressedSize += int64(len(page.stored))
	l.chunk.TotalUncompressedSize += int64(page.uncompressedSize)
	for i := range l.chunk.EncodingStats {
		if counted := &l.chunk.EncodingStats[i]; counted.PageType == kind && counted.Encoding == encoding {
			counted.Count++
			return
		}
	}
	l.chunk.EncodingStats = append(l.chunk.EncodingStats, meta.PageEncodingStats{PageType: kind, Encoding: encoding, Count: 1})
}

func (l *leafWriter) endChunk(e *encoder) (err error) {
	if l.isCoding {
		err = l.endCoding(e)
	} else {
		err = l.endPage(e)
	}
	if err != nil {
		return err
	}

	l.fileBounds.merge(&l.chunkBounds)
	l.chunk.Statistics.MinValue, l.chunk.Statistics.MaxValue, err = l.chunkBounds.statistics(l.Type.V)
	l.chunkBounds = extremes{}
	return err
}

// takeChunk returns the chunk that has ended, to be written at an offset of the file, and starts the next.
func (l *leafWriter) takeChunk(offset int64) (chunk meta.ColumnMetaData, pages [][]byte) {
	chunk, pages = l.chunk, l.pages
	chunk.Type, chunk.PathInSchema = l.Type.V, l.path
	chunk.Encoding = []meta.Encoding{meta.Plain, meta.RLE}
	chunk.DataPageOffset = offset + int64(len(l.dictionaryPage))
	if l.dictionaryPage != nil {
		chunk.Encoding = append(chunk.Encoding, meta.RLEDictionary)
		chunk.DictionaryPageOffset = offset
		pages = append([][]byte{l.dictionaryPage}, pages...)
	}

	l.chunk, l.pages, l.dictionaryPage = meta.ColumnMetaData{}, nil, nil
	l.isCoding = l.dictionary != nil
	return chunk, pages
}
