package parquet

import (
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/format/snappy"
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
	p.skipBody()

	dst, err = p.memory.resize(dst, bytes)
	if err != nil {
		return dst, err
	}
	return snappy.DecodeStart(dst, shared.stored), nil
}
