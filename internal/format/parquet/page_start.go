package parquet

import (
	"encoding/binary"

	"github.com/klauspost/compress/snappy"
	meta "github.com/parquet-go/parquet-go/format"
)

// wantedBytes returns how much of the present page is likely to hold the rows that a sample reaches, or 0
// if the page is to be read whole. Some writers make a page of all of a row group, and to decompress that
// for each column would take a large part of a query's time, before any worker has started.
func (p *pages) wantedBytes() int {
	h, v1 := &p.header, &p.header.DataPageHeader.V
	isSnappy := p.codec != nil && p.codec.CompressionCodec() == meta.Snappy
	if p.file.reach == 0 || !isSnappy || h.Type != meta.DataPage || v1.Encoding != meta.Plain || v1.NumValues <= 0 {
		return 0
	}
	levels := int64(v1.NumValues) / 4
	wanted := levels + 3*int64(p.file.reach)*int64(h.UncompressedPageSize)/int64(v1.NumValues)/2
	if wanted > int64(h.UncompressedPageSize)/2 {
		return 0
	}
	return int(wanted)
}

// start reads about the first bytes of a page of Snappy into dst, and passes over the rest.
func (p *pages) start(dst []byte, bytes int) (_ []byte, err error) {
	shared := p.memory.workspace
	shared.stored, err = shared.storedMemory.resize(shared.stored, min(bytes, int(p.header.CompressedPageSize)))
	if err != nil {
		return dst, err
	}
	if _, err := p.file.ReadAt(shared.stored, p.at); err != nil {
		return dst, err
	}
	p.at += int64(p.header.CompressedPageSize)
	p.ahead = p.ahead[:0]

	block, size := cutSnappy(shared.stored, bytes)
	dst, err = p.memory.resize(dst, size)
	if err != nil {
		return dst, err
	}
	return snappy.Decode(dst, block)
}

// cutSnappy turns the start of a block, in place, into a whole block of at most limit bytes, and returns its size too.
func cutSnappy(src []byte, limit int) (block []byte, size int) {
	_, first := binary.Uvarint(src)
	if first <= 0 {
		return nil, 0
	}
	const longestTag = 5
	end := first
	for end+longestTag <= len(src) {
		stored, plain := snappyElement(src[end:])
		if stored > int64(len(src)-end) || plain > int64(limit-size) {
			break
		}
		end, size = end+int(stored), size+int(plain)
	}
	length := binary.AppendUvarint(nil, uint64(size))
	block = src[max(first-len(length), 0):end]
	copy(block, length)
	return block, size
}

// snappyElement returns how many bytes an element takes, and how many it makes.
func snappyElement(src []byte) (stored, plain int64) {
	const literal, shortCopy, usualCopy, longestInTag = 0, 1, 2, 60
	kind, length := src[0]&3, int64(src[0]>>2)+1
	switch {
	case kind == literal && length <= longestInTag:
		return 1 + length, length
	case kind == literal:
		extra := length - longestInTag
		length = int64(binary.LittleEndian.Uint32(src[1:]))&(1<<(8*extra)-1) + 1
		return 1 + extra + length, length
	case kind == shortCopy:
		return 2, int64(src[0]>>2&7) + 4
	case kind == usualCopy:
		return 3, length
	default:
		return 5, length
	}
}
