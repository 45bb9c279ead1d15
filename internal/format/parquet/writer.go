package parquet

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"
	"golang.org/x/sync/errgroup"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// A row group is held in memory until it has so many rows or bytes.
	groupRows  = 60 * vector.BatchRows
	groupBytes = 6 << 20
	// gatheredBytes of batches are enough work to share among encoders.
	gatheredBytes = 1 << 20
	// openPageBytes is shared among the columns, for the pages that are being filled.
	openPageBytes = 2 << 20
	// A dictionary may take the memory of so many pages.
	dictionaryPages = 2
	// In a table so wide that its pages are smaller than this, a dictionary takes more memory than it is worth.
	leastDictionaryBytes = 4 << 10
	// leafBytes is what a leaf takes besides its pages.
	leafBytes = 2 << 10
	// More encoders than this would mostly wait for the largest column.
	mostEncoders = 4

	lengthBytes = 8
)

var codecs = map[string]compress.Codec{
	"snappy": fastSnappy{&pq.Snappy}, "zstd": &pq.Zstd, "gzip": &pq.Gzip, "brotli": &pq.Brotli, "lz4": &pq.Lz4Raw, "none": &pq.Uncompressed,
}

// fastSnappy compresses about twice as fast as the library's choice, and nearly as well.
type fastSnappy struct{ compress.Codec }

func (fastSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

// Writer writes one file, in version 1 pages and the oldest encodings, which every reader knows.
//
// A dictionary spans many batches, so Encode only packs each column into a section, with its length before it.
// Write gathers sections, and then has the columns encoded side by side.
type Writer struct {
	// Threads is how many columns may be encoded at once. 0 is as 1.
	Threads int

	out     io.Writer
	codec   compress.Codec
	columns []*columnWriter
	leaves  []*leafWriter
	footer  meta.FileMetaData
	written int64

	gathered []byte
	encoders []*encoder
	// rows counts those of the open row group, gathered or encoded.
	rows int
}

// NewWriter returns a writer of a file with the given fields, whose names differ. The compression
// is snappy unless another is named. widths narrows some columns, by name, and must hold all their values.
func NewWriter(out io.Writer, fields []types.Field, widths map[string]Width, compression string) (*Writer, error) {
	forms := make([]Form, len(fields))
	for i, field := range fields {
		forms[i].Width = widths[field.Name]
	}
	return NewWriterOf(out, fields, forms, compression)
}

// NewWriterOf is NewWriter with a Form for each field.
func NewWriterOf(out io.Writer, fields []types.Field, forms []Form, compression string) (*Writer, error) {
	w := &Writer{out: out, codec: codecs[cmp.Or(compression, "snappy")]}
	if w.codec == nil {
		return nil, fault.New(fault.Usage,
			"Parquet cannot be compressed with %q; choose snappy, zstd, gzip, brotli, lz4 or none", compression)
	}

	schema, err := newSchema(fields, forms)
	if err != nil {
		return nil, err
	}
	w.footer = meta.FileMetaData{Version: 1, Schema: schema, CreatedBy: "mrsql version 2.0.0"}
	root, leaves, err := readSchema(schema)
	if err != nil || slices.ContainsFunc(leaves, func(leaf *node) bool { return leaf.definition > math.MaxUint8 }) {
		return nil, fault.New(fault.Query, "a column is nested too deeply to be written as Parquet; cast it to JSON")
	}

	pageBytes := min(max(openPageBytes/max(len(leaves), 1), 1<<10), 256<<10)
	for i, field := range fields {
		column := newColumnWriter(field, root.children[i], pageBytes)
		w.columns = append(w.columns, column)
		w.leaves = append(w.leaves, column.leaves...)
	}
	byType := meta.ColumnOrder{Value: new(meta.TypeDefinedOrder)}
	w.footer.ColumnOrders = slices.Repeat([]meta.ColumnOrder{byType}, len(leaves))
	return w, nil
}

// BufferSize implements format.Buffering.
func (w *Writer) BufferSize() int64 {
	return groupBytes + gatheredBytes + (1+dictionaryPages)*openPageBytes + int64(len(w.leaves))*leafBytes
}

// Encode implements format.Writer.
func (w *Writer) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	if b.Len == 0 {
		return dst, nil
	}
	for i := range b.Columns {
		start := len(dst)
		column := vector.Batch{Len: b.Len, Columns: b.Columns[i : i+1]}
		dst = column.Encode(binary.LittleEndian.AppendUint64(dst, 0))
		binary.LittleEndian.PutUint64(dst[start:], uint64(len(dst)-start-lengthBytes))
	}
	return dst, nil
}

func cutSection(sections []byte) (section, rest []byte) {
	end := lengthBytes + binary.LittleEndian.Uint64(sections)
	return sections[lengthBytes:end], sections[end:]
}

// Write implements format.Writer.
func (w *Writer) Write(chunk []byte) error {
	for len(chunk) > 0 {
		rest := chunk
		for range w.columns {
			_, rest = cutSection(rest)
		}
		if err := w.add(chunk[:len(chunk)-len(rest)]); err != nil {
			return err
		}
		chunk = rest
	}
	return nil
}

// add takes the sections of one batch. The batch that completes a gathering is encoded where it lies.
func (w *Writer) add(batch []byte) error {
	w.rows += vector.EncodedLen(batch[lengthBytes:])
	if w.rows < groupRows && len(w.gathered)+len(batch) < gatheredBytes {
		w.gathered = append(w.gathered, batch...)
		return nil
	}

	if err := w.encodeGathered(batch); err != nil {
		return err
	}
	size := 0
	for _, leaf := range w.leaves {
		size += leaf.size()
	}
	if w.rows < groupRows && size < groupBytes {
		return nil
	}
	return w.endGroup()
}

// encodeGathered encodes the batches that were gathered, and then last, which may be empty.
func (w *Writer) encodeGathered(last []byte) error {
	for _, batches := range [][]byte{w.gathered, last} {
		for len(batches) > 0 {
			for _, column := range w.columns {
				var section []byte
				section, batches = cutSection(batches)
				column.queue(section)
			}
		}
	}
	w.gathered = w.gathered[:0]
	return w.eachColumn((*columnWriter).encodeQueued)
}

// eachColumn shares some work among the encoders, the largest columns first.
func (w *Writer) eachColumn(work func(*columnWriter, *encoder) error) error {
	for len(w.encoders) < min(max(w.Threads, 1), len(w.columns), mostEncoders) {
		w.encoders = append(w.encoders, &encoder{codec: w.codec})
	}
	columns := slices.Clone(w.columns)
	slices.SortFunc(columns, func(a, b *columnWriter) int { return cmp.Compare(b.queuedBytes, a.queuedBytes) })

	var taken atomic.Int64
	var group errgroup.Group
	for _, e := range w.encoders {
		group.Go(func() (err error) {
			defer fault.Recover(&err)
			for n := taken.Add(1); n <= int64(len(columns)) && err == nil; n = taken.Add(1) {
				err = work(columns[n-1], e)
			}
			return err
		})
	}
	return group.Wait()
}

func (w *Writer) endGroup() error {
	if err := w.eachColumn((*columnWriter).endChunks); err != nil {
		return err
	}
	if err := w.begin(); err != nil {
		return err
	}

	group := meta.RowGroup{NumRows: int64(w.rows), FileOffset: w.written, Columns: make([]meta.ColumnChunk, len(w.leaves))}
	for i, leaf := range w.leaves {
		chunk, pages := leaf.takeChunk(w.written)
		chunk.Codec = w.codec.CompressionCodec()
		if err := w.put(pages...); err != nil {
			return err
		}
		group.Columns[i].MetaData = chunk
		group.TotalByteSize += chunk.TotalUncompressedSize
		group.TotalCompressedSize += chunk.TotalCompressedSize
	}
	group.Ordinal = int16(len(w.footer.RowGroups))
	w.footer.RowGroups = append(w.footer.RowGroups, group)
	w.footer.NumRows += group.NumRows
	w.rows = 0
	return nil
}

func (w *Writer) begin() error {
	if w.written > 0 {
		return nil
	}
	return w.put([]byte(Magic))
}

func (w *Writer) put(pieces ...[]byte) error {
	for _, piece := range pieces {
		if _, err := w.out.Write(piece); err != nil {
			return err
		}
		w.written += int64(len(piece))
	}
	return nil
}

// Close implements format.Writer.
func (w *Writer) Close() error {
	if w.rows > 0 {
		if err := w.encodeGathered(nil); err != nil {
			return err
		}
		if err := w.endGroup(); err != nil {
			return err
		}
	}
	if err := w.begin(); err != nil {
		return err
	}

	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &w.footer)
	if err != nil {
		return err
	}
	footer = binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))
	return w.put(append(footer, Magic...))
}
