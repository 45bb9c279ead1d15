package delimited

import (
	"bytes"
	"encoding/binary"

	"github.com/segmentio/asm/utf8"

	"mrsql/internal/format/text"
	"mrsql/internal/vector"
)

// longestOverhang is how far beyond its split a grid follows a record. Its index takes four bytes for each byte.
const longestOverhang = 256 << 10

// grid indexes a block whose records are all rows, and alike. Row r's field c starts at
// starts[r*stride+c], and ends a byte before the next. A trailing separator, and the CR of a CRLF,
// each add an empty field to the stride.
type grid struct {
	mark   marker
	starts []uint32
	stride int
	rows   int
	marks  marks
	tail   [chunk]byte
}

// build indexes the records that start before limit, and returns where they end, or false.
func (g *grid) build(f *File, data []byte, limit int) (end int, ok bool) {
	if g.mark == nil || f.IsPadded() || len(f.Separator) > 1 || f.SpaceAfter && f.Separator == " " {
		return 0, false
	}
	end, ok = g.findMarks(&f.Dialect, data, limit)
	if !ok {
		return 0, false
	}
	data = data[:end]
	m := &g.marks
	switch {
	case m.quotedLines != 0 && f.LooseQuotes,
		m.stray != 0 && f.SpaceAfter,
		m.quoted != 0 && f.hasEscape() && bytes.IndexByte(data, f.Escape) >= 0,
		f.Unescape && f.escapesMarks(data),
		m.wide != 0 && !utf8.Valid(data):
		return 0, false
	}
	return end, g.checkRows(f, data)
}

// findMarks lists the marks up to the first line end at or after limit that is outside quotes.
func (g *grid) findMarks(d *Dialect, data []byte, limit int) (end int, ok bool) {
	whole := marks{separator: '\n', quote: noQuote, count: 1, marked: 1 << 63}
	if d.Separator != "" {
		whole.separator = uint64(d.Separator[0])
	}
	if d.Quote != 0 {
		whole.quote = uint64(d.Quote)
	}
	for end = limit - 1; end < len(data); {
		end = text.NextLine(data, end)
		if end > limit+longestOverhang {
			break
		}
		g.makeRoom(end+2*chunk, int(whole.count))

		// The last chunk is passed on a copy of the state, so that a longer one can take its place.
		tail := end &^ (chunk - 1)
		g.marks = whole
		g.mark(&g.marks, data[whole.offset:tail], g.starts)
		whole = g.marks
		g.markTail(data[tail:end])
		if g.marks.irregular != 0 || g.marks.inside == 0 {
			return end, g.marks.irregular == 0
		}
	}
	return 0, false
}

func (g *grid) makeRoom(n, kept int) {
	if n > len(g.starts) {
		starts := make([]uint32, n+n/8)
		copy(starts, g.starts[:min(kept, len(g.starts))])
		g.starts = starts
	}
}

func (g *grid) markTail(tail []byte) {
	// The filling is neither the separator nor the quote.
	filling := byte('a')
	for uint64(filling) == g.marks.separator || uint64(filling) == g.marks.quote {
		filling++
	}
	for i := copy(g.tail[:], tail); i < chunk; i++ {
		g.tail[i] = filling
	}
	g.mark(&g.marks, g.tail[:], g.starts)
}

// checkRows finds the stride, and reports whether every record is a row with the same ending. As
// the endings account for all the breaks, the other marks are separators.
func (g *grid) checkRows(f *File, data []byte) bool {
	ending, size := uint32(data[len(data)-1]), 1
	if bytes.HasSuffix(data, []byte("\r\n")) {
		ending, size = '\r'|'\n'<<8, 2
	}
	lineEnd := size

	count := int(g.marks.count - 1)
	breaks := int(g.marks.breaks)
	g.rows = breaks / size
	g.stride = count / g.rows
	if g.rows*size != breaks || g.rows*g.stride != count {
		return false
	}

	extra := g.stride - (size - 1) - f.Width
	if extra == 1 && f.Separator != "" {
		ending = ending<<8 | uint32(f.Separator[0])
		size++
	} else if extra != 0 {
		return false
	}

	// A record that is no longer than its marks is blank.
	shortest := g.stride + 1
	longest := int(f.RecordLimit())
	if f.Width == 1 {
		shortest = size
	} else if f.SpaceAfter {
		shortest += f.Width
	}

	padded := data[:len(data)+4]
	mask := uint32(1)<<(8*size) - 1
	headerSize := uint(len(f.Header) + 1)
	starts := g.starts[:count+1]
	for i, start := g.stride, 0; i < len(starts); i += g.stride {
		end := int(starts[i])
		n := end - start
		if n < shortest || n > longest || binary.LittleEndian.Uint32(padded[end-size:])&mask != ending {
			return false
		}
		if uint(n)-headerSize < 2+uint(len(text.Mark)) && f.isHeader(data[start:end-lineEnd]) {
			return false
		}
		start = end
	}
	return f.Comment == 0 || !g.hasComment(data, f.Comment)
}

func (g *grid) hasComment(data []byte, comment byte) bool {
	for row := range g.rows {
		if data[g.start(row)] == comment {
			return true
		}
	}
	return false
}

func (g *grid) start(row int) int { return int(g.starts[row*g.stride]) }

// fields fills spans with one field of the rows from the given one on.
func (g *grid) fields(spans []int64, field, row int) {
	starts, stride := g.starts[row*g.stride+field:], g.stride
	for i := fieldsSIMD(spans, starts, stride); i < len(spans); i++ {
		pair := starts[i*stride:][:2]
		spans[i] = vector.Span(int(pair[0]), int(pair[1]-pair[0]-1))
	}
}
