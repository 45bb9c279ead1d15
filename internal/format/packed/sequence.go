package packed

import (
	"encoding/binary"
	"math"

	"mrsql/internal/wordloop"
)

const (
	frameLength = 2048
	// A frame's header is its least number, and a byte for its width.
	frameHeaderSize = 9
)

// sequenceWriter packs numbers a frame at a time, while they are in the processor's cache.
type sequenceWriter struct {
	count         int
	pending       []int64
	headers, bits []byte
	// low and high bound the numbers of the frames that are packed.
	low, high int64
}

func (w *sequenceWriter) reset() {
	*w = sequenceWriter{pending: w.pending[:0], headers: w.headers[:0], bits: w.bits[:0], low: math.MaxInt64, high: math.MinInt64}
}

func (w *sequenceWriter) size() int { return 8*cap(w.pending) + cap(w.headers) + cap(w.bits) }

func (w *sequenceWriter) add(numbers []int64) {
	w.count += len(numbers)
	for len(numbers) > 0 {
		taken := min(frameLength-len(w.pending), len(numbers))
		w.pending = append(w.pending, numbers[:taken]...)
		numbers = numbers[taken:]
		if len(w.pending) == frameLength {
			w.packFrame()
		}
	}
}

// padTo adds filler until there are count numbers.
func (w *sequenceWriter) padTo(count int, filler int64) {
	for ; w.count < count; w.count++ {
		w.pending = append(w.pending, filler)
		if len(w.pending) == frameLength {
			w.packFrame()
		}
	}
}

// bounds returns the least and the greatest number so far.
func (w *sequenceWriter) bounds() (low, high int64) {
	low, high = wordloop.Bounds(w.pending)
	return min(low, w.low), max(high, w.high)
}

// packFrame packs what is pending. Only the last frame may be short.
func (w *sequenceWriter) packFrame() {
	if len(w.pending) == 0 {
		return
	}
	for len(w.pending)%group != 0 {
		w.pending = append(w.pending, w.pending[0])
	}
	low, high := wordloop.Bounds(w.pending)
	w.low, w.high = min(w.low, low), max(w.high, high)

	width := widthFor(uint64(high - low))
	w.headers = append(binary.LittleEndian.AppendUint64(w.headers, uint64(low)), byte(width))
	w.bits = pack(w.bits, w.pending, width, low)
	w.pending = w.pending[:0]
}

// finish packs the last frame, and returns the bytes that appendTo will take.
func (w *sequenceWriter) finish() int {
	w.packFrame()
	return 4 + len(w.headers) + len(w.bits)
}

func (w *sequenceWriter) appendTo(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(w.count))
	return append(append(dst, w.headers...), w.bits...)
}

// sequence reads back what was finished, in w's memory.
func (w *sequenceWriter) sequence() sequence {
	s := sequence{count: w.count}
	_, _ = s.openFrames(w.headers, w.bits) // they are sound
	return s
}

// sequence is packed numbers whose frames have been found to lie within their bytes.
type sequence struct {
	count  int
	frames []frame
	// bits runs on to the end of the block, so that kernels can read ahead.
	bits []byte
}

type frame struct {
	base  int64
	start int
	width uint
}

// open reads the sequence that data starts with, and returns the rest.
func (s *sequence) open(data []byte) ([]byte, error) {
	if len(data) < 4 {
		return nil, ErrDamaged
	}
	s.count, data = int(binary.LittleEndian.Uint32(data)), data[4:]
	headersSize := (s.count + frameLength - 1) / frameLength * frameHeaderSize
	if headersSize > len(data) {
		return nil, ErrDamaged
	}
	return s.openFrames(data[:headersSize], data[headersSize:])
}

func (s *sequence) openFrames(headers, bits []byte) ([]byte, error) {
	s.frames, s.bits = make([]frame, len(headers)/frameHeaderSize), bits
	end := 0
	for i := range s.frames {
		header := headers[i*frameHeaderSize:]
		width := uint(header[8])
		if width > maxShifted && width != 64 {
			return nil, ErrDamaged
		}
		s.frames[i] = frame{base: int64(binary.LittleEndian.Uint64(header)), start: end, width: width}
		end += packedSize(min(s.count-i*frameLength, frameLength), width)
	}
	if end > len(bits) {
		return nil, ErrDamaged
	}
	return bits[end:], nil
}

func (s *sequence) at(i int) int64 {
	f := &s.frames[i/frameLength]
	return f.base + int64(bitsAt(s.bits[f.start:], uint(i%frameLength)*f.width)&maskOf(f.width))
}

// isZero reports whether the headers show that count numbers from the given one are 0, as all of an absent sequence are.
func (s *sequence) isZero(from, count int) bool {
	if s.count == 0 {
		return true
	}
	for _, f := range s.frames[from/frameLength : (from+count+frameLength-1)/frameLength] {
		if f.base != 0 || f.width != 0 {
			return false
		}
	}
	return true
}

// selection is count places of a sequence in a row, or if there are rows, only those of them.
type selection struct {
	from, count int
	rows        []int32
}

func (s selection) len() int {
	if s.rows != nil {
		return len(s.rows)
	}
	return s.count
}

// read sets dst to the selected numbers.
func read[T number](dst []T, s *sequence, chosen selection) {
	if chosen.rows != nil {
		readRows(dst, s, chosen.from, chosen.rows)
		return
	}
	for from := chosen.from; len(dst) > 0; {
		f, first := &s.frames[from/frameLength], from%frameLength
		count := min(frameLength-first, len(dst))
		unpack(dst[:count], s.bits[f.start:], first, f.width, f.base)
		dst, from = dst[count:], from+count
	}
}

func readRows[T number](dst []T, s *sequence, from int, rows []int32) {
	for len(rows) > 0 {
		number := (from + int(rows[0])) / frameLength
		f := &s.frames[number]
		count := pick(dst, s.bits[f.start:], rows, from-number*frameLength, f.width, f.base)
		dst, rows = dst[count:], rows[count:]
	}
}

// pick unpacks the numbers of a frame at offset plus each of rows, until one lies outside it. It returns how many it did.
func pick[T number](dst []T, src []byte, rows []int32, offset int, width uint, base int64) int {
	mask := maskOf(width)
	dst = dst[:len(rows)]
	for i, row := range rows {
		place := uint(offset + int(row))
		if place >= frameLength {
			return i
		}
		dst[i] = T(base + int64(bitsAt(src, place*width)&mask))
	}
	return len(rows)
}
