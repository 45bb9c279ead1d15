package parquet

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/klauspost/compress/zstd"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/format/snappy"
)

const (
	// usualHeader is read with the page before it; longestHeader allows for statistics of long texts.
	usualHeader   = 256
	longestHeader = 16 << 20
)

// pages reads the pages of one column chunk.
type pages struct {
	file   *file
	memory *buffers
	codec  compress.Codec
	// content is what Snappy is told to expect.
	content snappy.Content
	// at is the offset of the next header, and ahead the bytes from there that have been read.
	at, end int64
	ahead   []byte
	header  meta.PageHeader
}

func (p *pages) open(file *file, chunk *meta.ColumnChunk) error {
	m, size := &chunk.MetaData, file.Size
	switch {
	case chunk.FilePath != "":
		return unsupported("a column that is kept in another file")
	case chunk.CryptoMetadata.Value != nil:
		return errEncrypted
	case m.Codec == meta.LZO:
		return unsupported("LZO compression")
	}
	p.file = file
	p.at = m.DataPageOffset
	p.ahead = p.ahead[:0]
	p.codec = codecOf(m.Codec)
	p.content = m.Type == meta.Int64 || m.Type == meta.Double
	if m.DictionaryPageOffset > 0 && (m.DictionaryPageOffset < p.at || p.at == 0) {
		p.at = m.DictionaryPageOffset
	}
	if p.at < 0 || m.TotalCompressedSize < 0 || m.TotalCompressedSize > size-p.at {
		return errors.New("its pages lie outside the file")
	}

	p.end = p.at + m.TotalCompressedSize
	if file.createdBy.understatesChunks() {
		p.end = min(p.end+usualHeader, size)
	}
	return nil
}

// codecOf returns nil for pages that are not compressed.
func codecOf(codec meta.CompressionCodec) compress.Codec {
	switch codec {
	case meta.Uncompressed:
		return nil
	case meta.Lz4:
		return oldLZ4{&pq.Lz4Raw}
	default:
		return pq.LookupCompressionCodec(codec)
	}
}

// nextHeader reads a page's header; its body is to be read or skipped next.
func (p *pages) nextHeader() error {
	for size := int64(usualHeader); ; size *= 8 {
		if want := min(size, p.end-p.at); int64(len(p.ahead)) < want {
			p.ahead = append(p.ahead[:0], make([]byte, want)...)
			if _, err := p.file.ReadAt(p.ahead, p.at); err != nil {
				return err
			}
		}
		p.header = meta.PageHeader{}
		r := new(thrift.CompactProtocol).NewReaderFromBytes(p.ahead)
		err := thrift.NewDecoder(r).Decode(&p.header)
		if err == nil {
			p.at += int64(r.BytesRead())
			break
		}
		if size >= min(p.end-p.at, longestHeader) {
			return errors.New("a page's header is missing or cannot be decoded")
		}
	}
	if h := &p.header; h.CompressedPageSize < 0 || h.UncompressedPageSize < 0 || int64(h.CompressedPageSize) > p.end-p.at {
		return errors.New("a page's size is impossible")
	}
	return nil
}

// skipBody passes over the page without reading it.
func (p *pages) skipBody() {
	p.at += int64(p.header.CompressedPageSize)
	p.ahead = p.ahead[:0]
}

// roomForBody returns dst with room for the page.
func (p *pages) roomForBody(dst []byte) ([]byte, error) {
	if p.codec == nil {
		return p.memory.resize(dst, p.storedSize())
	}
	if err := p.memory.check(int64(p.header.CompressedPageSize) + int64(p.header.UncompressedPageSize) - int64(cap(dst))); err != nil {
		return dst, err
	}
	return p.memory.resize(dst, int(p.header.UncompressedPageSize))
}

// body reads the page into dst, decompressing all but the levels of version 2.
func (p *pages) body(dst []byte) (_ []byte, err error) {
	h, levels := &p.header, 0
	compressed := p.codec != nil
	if v2 := &h.DataPageHeaderV2.V; h.Type == meta.DataPageV2 {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		negative := min(v2.RepetitionLevelsByteLength, v2.DefinitionLevelsByteLength) < 0
		if negative || levels > int(min(h.CompressedPageSize, h.UncompressedPageSize)) {
			return dst, errors.New("a page's levels are longer than the page")
		}
		marked := !v2.IsCompressed.Valid || v2.IsCompressed.V
		compressed = compressed && (marked || p.file.createdBy.compressesEveryPage()) && levels < int(h.CompressedPageSize)
	}
	if !compressed {
		if p.codec != nil && levels < int(h.CompressedPageSize) && h.CompressedPageSize != h.UncompressedPageSize {
			return dst, errPageSize // it is compressed after all
		}
		return p.stored(p.memory, dst)
	}

	dst, err = p.roomForBody(dst)
	if err != nil {
		return dst, err
	}
	shared := p.memory.workspace
	shared.stored, err = p.stored(&shared.storedMemory, shared.stored)
	if err != nil {
		return dst, err
	}
	copy(dst, shared.stored[:levels])
	return dst, p.decompress(dst[levels:], shared.stored[levels:])
}

func (p *pages) decompress(dst, src []byte) error {
	if p.codec.CompressionCodec() == meta.Snappy {
		return explainSnappy(snappy.Decode(dst, src, p.content))
	}
	if p.codec.CompressionCodec() == meta.Zstd && frameExceeds(src, len(dst)) {
		return errPageSize
	}
	plain, err := p.codec.Decode(dst, src)
	switch {
	case err != nil:
		return cannotDecompress(err)
	case len(plain) != len(dst):
		return errPageSize
	case len(dst) > 0 && &plain[0] != &dst[0]:
		copy(dst, plain)
	}
	return nil
}

// storedSize is the bytes that stored reads.
func (p *pages) storedSize() int {
	return int(min(int64(p.header.CompressedPageSize)+usualHeader, p.end-p.at))
}

// stored reads the page as the file has it, and the start of the next in the same call.
func (p *pages) stored(m *buffers, dst []byte) (_ []byte, err error) {
	size := int(p.header.CompressedPageSize)
	dst, err = m.resize(dst, p.storedSize())
	if err != nil {
		return dst, err
	}
	if _, err := p.file.ReadAt(dst, p.at); err != nil {
		return dst, err
	}
	p.at += int64(size)
	p.ahead = append(p.ahead[:0], dst[size:]...)
	dst = dst[:size]
	if p.header.CRC != 0 && crc32.ChecksumIEEE(dst) != uint32(p.header.CRC) {
		return dst, errors.New("a page's checksum is wrong")
	}
	return dst, nil
}

var errPageSize = errors.New("a page is not of the size that it says")

func cannotDecompress(err error) error {
	return fmt.Errorf("a page cannot be decompressed: %s", err.Error())
}

func explainSnappy(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, snappy.ErrLength):
		return errPageSize
	default:
		return cannotDecompress(err)
	}
}

// frameExceeds reports whether a Zstandard frame says that it has more bytes, which the codec would allocate on trust.
func frameExceeds(src []byte, size int) bool {
	var frame zstd.Header
	return frame.Decode(src) == nil && frame.FrameContentSize > uint64(size)
}
