package delimited

import (
	"encoding/binary"
	"math/bits"
)

// chunk is how many bytes become one mask.
const chunk = 64

// noQuote stands for the quote of a dialect that has none. No valid UTF-8 holds it.
const noQuote = 0xff

// marks is the state of a pass over a text that lists its marks: the separators, CRs and LFs
// outside quotes. The assembly knows its layout.
type marks struct {
	separator, quote uint64
	// offset is how many bytes have been passed, and count how many marks they have.
	offset, count uint64
	// breaks counts the marks that are CR or LF, and quotedLines the line ends inside quotes.
	breaks, quotedLines uint64
	// inside is all ones within quotes. The top bits of marked, closed and returned tell whether the
	// last byte was a mark, a closing quote, or a CR inside quotes.
	inside, marked, closed, returned uint64
	// Each of these is not 0 once there has been: a quote; one in the midst of a bare field, which
	// quotes nothing; text after a closing one; a doubled one; a byte beyond ASCII.
	quoted, stray, irregular, doubled, wide uint64
}

// A marker passes over whole chunks, and puts the offset that follows each mark into
// ends[m.count:]. That has room for a mark in every byte, and a chunk more.
type marker func(m *marks, data []byte, ends []uint32)

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// markPortable is the twin of the assembly, eight bytes at a time.
func markPortable(m *marks, data []byte, ends []uint32) {
	separators, quotes := m.separator*lowBits, m.quote*lowBits
	for ; len(data) >= chunk; data = data[chunk:] {
		var mask, breaks, quote, high uint64
		for i := chunk - 8; i >= 0; i -= 8 {
			word := binary.LittleEndian.Uint64(data[i:])
			high |= word
			mask = mask<<8 | gatherBits(zeroBytes(word^separators))
			breaks = breaks<<8 | gatherBits(zeroBytes(word^'\n'*lowBits)|zeroBytes(word^'\r'*lowBits))
			quote = quote<<8 | gatherBits(zeroBytes(word^quotes))
		}
		m.wide |= high & highBits
		mask |= breaks
		if quote|m.inside|m.closed != 0 {
			inside := m.passQuotes(mask, quote)
			m.countQuotedLines(data, breaks&inside)
			mask &^= inside
		}
		m.marked = mask
		m.breaks += uint64(bits.OnesCount64(mask & breaks))
		n := m.count
		for ; mask != 0; mask &= mask - 1 {
			ends[n] = uint32(m.offset) + uint32(bits.TrailingZeros64(mask)) + 1
			n++
		}
		m.offset, m.count = m.offset+chunk, n
	}
}

// passQuotes returns the bits of a chunk that are inside quotes.
func (m *marks) passQuotes(mask, quote uint64) uint64 {
	m.quoted |= quote
	for {
		inside := quote
		for shift := 1; shift < chunk; shift *= 2 {
			inside ^= inside << shift
		}
		inside ^= m.inside
		opening, closing := quote&inside, quote&^inside
		afterMark, afterClosing := mask<<1|m.marked>>63, closing<<1|m.closed>>63
		// What follows the first stray quote was misjudged, so it is judged again without that.
		if stray := opening &^ (afterMark | afterClosing); stray != 0 {
			m.stray |= stray & -stray
			quote ^= stray & -stray
			continue
		}
		m.irregular |= afterClosing &^ (mask | quote)
		m.doubled |= opening & afterClosing
		m.inside, m.closed = uint64(int64(inside)>>63), closing&(1<<63)
		return inside
	}
}

func (m *marks) countQuotedLines(data []byte, breaks uint64) {
	var returns uint64
	for rest := breaks; rest != 0; rest &= rest - 1 {
		if data[bits.TrailingZeros64(rest)] == '\r' {
			returns |= rest & -rest
		}
	}
	m.quotedLines += uint64(bits.OnesCount64(returns | breaks&^(returns<<1|m.returned>>63)))
	m.returned = returns & (1 << 63)
}

// zeroBytes sets the top bit of each byte that is 0, and clears the rest.
func zeroBytes(word uint64) uint64 {
	return ^((word&^highBits + ^uint64(highBits)) | word) & highBits
}

// gatherBits packs the top bits of the bytes into one byte.
func gatherBits(tops uint64) uint64 { return tops * 0x0002040810204081 >> 56 }
