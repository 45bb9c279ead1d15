package delta

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"sort"
)

// RowSet is the numbers, from 0, of a data file's deleted rows. It stays as compact as the Roaring bitmap that it was read from.
type RowSet struct {
	// blocks are in the order of their rows.
	blocks []block
	count  int64
}

// blockRows is how many rows a block covers.
const blockRows = 1 << 16

// block holds the deleted rows of one stretch, counted from its first: as runs, or if there are none, as a bit for each row.
type block struct {
	first  int64
	runs   []run
	bitmap []byte
}

type run struct{ first, last uint16 }

// AppendOthers appends, counted from first, those of the next count rows that are not in the set.
func (s *RowSet) AppendOthers(dst []int32, first int64, count int) []int32 {
	for done := 0; done < count; {
		row := first + int64(done)
		from := int(row % blockRows)
		to := min(from+count-done, blockRows)
		dst = s.blockAt(row-int64(from)).appendOthers(dst, from, to, done-from)
		done += to - from
	}
	return dst
}

func (s *RowSet) blockAt(first int64) block {
	i := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].first >= first })
	if i == len(s.blocks) || s.blocks[i].first != first {
		return block{}
	}
	return s.blocks[i]
}

// appendOthers appends the rows from one up to another that are not in the block, each with shift added.
func (b block) appendOthers(dst []int32, from, to, shift int) []int32 {
	next := sort.Search(len(b.runs), func(i int) bool { return int(b.runs[i].last) >= from })
	runs := b.runs[next:]
	for row := from; row < to; row++ {
		switch {
		case len(runs) > 0 && row >= int(runs[0].first):
			row = int(runs[0].last)
			runs = runs[1:]
		case b.bitmap == nil || b.bitmap[row/8]&(1<<(row%8)) == 0:
			dst = append(dst, int32(row+shift))
		}
	}
	return dst
}

// The numbers of Delta's frame and of the Roaring format specification.
const (
	// portableMagic starts the format of the protocol. Spark's own, which has no keys, starts with nativeMagic, in big-endian order.
	portableMagic = 1681511377
	nativeMagic   = 1681511376

	cookieWithoutRuns = 12346
	cookieWithRuns    = 12347
	// A bitmap with runs lists where its blocks start only if it has so many.
	leastIndexedBlocks = 4
	// A block of more rows than this, and without runs, has a bit for each row.
	longestArray = 4096
)

var (
	errCutShort  = errors.New("it is cut short")
	errNotBitmap = errors.New("it is not a Roaring bitmap")
)

// bitmapDecoder reads little-endian numbers. After an error it reads zeros.
type bitmapDecoder struct {
	rest []byte
	err  error
	set  RowSet
}

func (d *bitmapDecoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

// take is never asked for more than the few hundred kilobytes that a header or a block can have.
func (d *bitmapDecoder) take(size int) []byte {
	if size > len(d.rest) {
		d.fail(errCutShort)
		return make([]byte, size)
	}
	taken := d.rest[:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *bitmapDecoder) uint16() uint16 { return binary.LittleEndian.Uint16(d.take(2)) }
func (d *bitmapDecoder) uint32() uint32 { return binary.LittleEndian.Uint32(d.take(4)) }
func (d *bitmapDecoder) uint64() uint64 { return binary.LittleEndian.Uint64(d.take(8)) }

func decodeRowSet(encoded []byte) (*RowSet, error) {
	d := &bitmapDecoder{rest: encoded}
	switch magic := d.uint32(); {
	case magic == portableMagic:
		for buckets := d.uint64(); buckets > 0 && d.err == nil; buckets-- {
			d.bucket(d.uint32())
		}
	case bits.ReverseBytes32(magic) == nativeMagic:
		buckets := bits.ReverseBytes32(d.uint32())
		for key := uint32(0); key < buckets && d.err == nil; key++ {
			d.uint32() // its size
			d.bucket(key)
		}
	default:
		d.fail(errNotBitmap)
	}
	if d.err != nil {
		return nil, d.err
	}
	return &d.set, nil
}

// bucket reads the 32-bit bitmap of the rows whose upper half is key.
func (d *bitmapDecoder) bucket(key uint32) {
	var blocks int
	var hasRuns []byte
	switch cookie := d.uint32(); {
	case cookie == cookieWithoutRuns:
		blocks = int(d.uint32())
	case uint16(cookie) == cookieWithRuns:
		blocks = int(cookie>>16) + 1
		hasRuns = d.take((blocks + 7) / 8)
	default:
		d.fail(errNotBitmap)
	}
	if blocks > blockRows || key > math.MaxInt32 {
		d.fail(errNotBitmap)
		return
	}

	headers := bitmapDecoder{rest: d.take(4 * blocks)}
	if hasRuns == nil || blocks >= leastIndexedBlocks {
		d.take(4 * blocks) // where each starts
	}
	for i := 0; i < blocks && d.err == nil; i++ {
		first := int64(key)<<32 | int64(headers.uint16())<<16
		count := int(headers.uint16()) + 1
		d.block(first, count, hasRuns != nil && hasRuns[i/8]&(1<<(i%8)) != 0)
	}
}

func (d *bitmapDecoder) block(first int64, count int, hasRuns bool) {
	b := block{first: first}
	switch {
	case hasRuns:
		b.runs = make([]run, d.uint16())
		for i := range b.runs {
			start := d.uint16()
			b.runs[i] = run{first: start, last: start + d.uint16()}
		}
	case count > longestArray:
		b.bitmap = d.take(blockRows / 8)
	default:
		b.runs = make([]run, count)
		for i := range b.runs {
			row := d.uint16()
			b.runs[i] = run{first: row, last: row}
		}
	}

	earlier := d.set.blocks
	if !b.has(count) || len(earlier) > 0 && earlier[len(earlier)-1].first >= first {
		d.fail(errNotBitmap)
	}
	d.set.blocks = append(earlier, b)
	d.set.count += int64(count)
}

// has reports whether the block is in order, and holds so many rows.
func (b block) has(count int) bool {
	for i, r := range b.runs {
		if r.last < r.first || i > 0 && r.first <= b.runs[i-1].last {
			return false
		}
		count -= int(r.last-r.first) + 1
	}
	for _, eight := range b.bitmap {
		count -= bits.OnesCount8(eight)
	}
	return count == 0
}
