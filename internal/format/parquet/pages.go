package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zstd"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

const (
	// padding is the capacity beyond a buffer's length, for kernels that read ahead.
	padding = 64
	// usualHeader is read with the page before it; longestHeader allows for statistics of long texts.
	usualHeader   = 256
	longestHeader = 16 << 20
)

// buffers is the memory of one reader.
type buffers struct {
	account *memory.Account
	held    int64
	// stored holds a page until it is decompressed.
	stored []byte
}

// resize returns n bytes of any content, and padding, in b's array if they fit.
func (m *buffers) resize(b []byte, n int) ([]byte, error) {
	if n+padding <= cap(b) {
		return b[:n], nil
	}
	size := n + n/16 + padding // the pages of a column differ a little
	if err := m.reserve(int64(size - cap(b))); err != nil {
		return b, err
	}
	return make([]byte, n, size), nil
}

func (m *buffers) reserve(n int64) error {
	if n > 0 && m.held+n > m.account.Limit() {
		return fault.New(fault.Resource, "the pages of the columns that the query reads take over %s, too much for this memory budget; raise --memory",
			memory.FormatSize(m.account.Limit()))
	}
	m.held += n
	m.account.Reserve(n)
	return nil
}

// pages reads the pages of one column chunk.
type pages struct {
	file   io.ReaderAt
	memory *buffers
	codec  compress.Codec
	// at is the offset of the next header, and ahead the bytes from there that have been read.
	at, end int64
	ahead   []byte
	header  meta.PageHeader
}

func (p *pages) open(file io.ReaderAt, size int64, chunk *meta.ColumnChunk) error {
	m := &chunk.MetaData
	switch {
	case chunk.FilePath != "":
		return errors.New("it is kept in another file, which is not supported")
	case chunk.CryptoMetadata.Value != nil:
		return errors.New("it is encrypted, which is not supported")
	}
	p.file, p.at, p.ahead, p.codec = file, m.DataPageOffset, p.ahead[:0], nil
	if m.DictionaryPageOffset > 0 && (m.DictionaryPageOffset < p.at || p.at == 0) {
		p.at = m.DictionaryPageOffset
	}
	if p.at < 0 || m.TotalCompressedSize < 0 || m.TotalCompressedSize > size-p.at {
		return errors.New("its pages lie outside the file")
	}
	if p.end = p.at + m.TotalCompressedSize; m.Codec != meta.Uncompressed {
		p.codec = pq.LookupCompressionCodec(m.Codec)
	}
	return nil
}

// nextHeader reads a page's header; its body is to be read next.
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

// body reads the page into dst, decompressing all but the levels of version 2.
func (p *pages) body(dst []byte) (_ []byte, err error) {
	h, levels := &p.header, 0
	compressed := p.codec != nil
	if v2 := &h.DataPageHeaderV2.V; h.Type == meta.DataPageV2 {
		levels = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		if min(v2.RepetitionLevelsByteLength, v2.DefinitionLevelsByteLength) < 0 || levels > int(min(h.CompressedPageSize, h.UncompressedPageSize)) {
			return dst, errors.New("a page's levels are longer than the page")
		}
		compressed = compressed && (!v2.IsCompressed.Valid || v2.IsCompressed.V) && levels < int(h.CompressedPageSize)
	}
	if !compressed {
		return p.stored(dst)
	}
	if p.memory.stored, err = p.stored(p.memory.stored); err != nil {
		return dst, err
	}
	if dst, err = p.memory.resize(dst, int(h.UncompressedPageSize)); err != nil {
		return dst, err
	}
	copy(dst, p.memory.stored[:levels])
	return dst, p.decompress(dst[levels:], p.memory.stored[levels:])
}

func (p *pages) decompress(dst, src []byte) error {
	if err := checkSize(p.codec.CompressionCodec(), src, len(dst)); err != nil {
		return err
	}
	plain, err := p.codec.Decode(dst, src)
	switch {
	case err != nil:
		return fmt.Errorf("a page cannot be decompressed: %s", err.Error())
	case len(plain) != len(dst):
		return errPageSize
	case len(dst) > 0 && &plain[0] != &dst[0]:
		copy(dst, plain)
	}
	return nil
}

// stored reads the page as the file has it, and the start of the next in the same call.
func (p *pages) stored(dst []byte) (_ []byte, err error) {
	size := int(p.header.CompressedPageSize)
	if dst, err = p.memory.resize(dst, int(min(int64(size)+usualHeader, p.end-p.at))); err != nil {
		return dst, err
	}
	if _, err := p.file.ReadAt(dst, p.at); err != nil {
		return dst, err
	}
	p.at += int64(size)
	p.ahead, dst = append(p.ahead[:0], dst[size:]...), dst[:size]
	if p.header.CRC != 0 && crc32.ChecksumIEEE(dst) != uint32(p.header.CRC) {
		return dst, errors.New("a page's checksum is wrong")
	}
	return dst, nil
}

var errPageSize = errors.New("a page is not of the size that it says")

// checkSize compares a page's size with that in its compressed bytes, which the codec would
// allocate on trust.
func checkSize(codec meta.CompressionCodec, src []byte, size int) error {
	var frame zstd.Header
	switch {
	case codec == meta.Snappy:
		if said, _ := binary.Uvarint(src); said != uint64(size) {
			return errPageSize
		}
	case codec == meta.Zstd && frame.Decode(src) == nil && frame.FrameContentSize > uint64(size):
		return errPageSize
	}
	return nil
}
