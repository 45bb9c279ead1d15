package parquet

import (
	"cmp"
	"io"

	"github.com/klauspost/compress/s2"
	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// A row group is held in memory until it has so many rows or bytes.
	groupRows  = 60 * vector.BatchRows
	groupBytes = 6 << 20
	// openPageBytes is shared among the columns, for the pages that are being filled.
	openPageBytes = 2 << 20
	// In a table so wide that its pages are smaller than this, a dictionary takes more memory than it is worth.
	leastDictionaryBytes = 4 << 10
	// columnWriterBytes is what parquet-go keeps for a column besides its pages.
	columnWriterBytes = 8 << 10
	// The footer has each row group's least and greatest value whole, and is in memory until the
	// end. A column that starts with longer texts than this goes without them.
	longestBound = 1 << 10
)

var codecs = map[string]compress.Codec{
	"snappy": fastSnappy{&pq.Snappy}, "zstd": &pq.Zstd, "gzip": &pq.Gzip, "brotli": &pq.Brotli, "lz4": &pq.Lz4Raw, "none": &pq.Uncompressed,
}

// smallPageBuffers hold the finished pages of wide tables. The library's own take 32 KB for each column.
var smallPageBuffers = pq.NewChunkBufferPool(2 << 10)

// fastSnappy compresses about twice as fast as the library's choice, and nearly as well.
type fastSnappy struct{ compress.Codec }

func (fastSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

// Writer writes one file.
type Writer struct {
	format.Writer
	out    io.Writer
	fields []types.Field
	widths map[string]Width
	codec  compress.Codec
	// file is made at the first row, so that a writer that only encodes costs nothing.
	file *pq.Writer //nolint:staticcheck // its successor needs a Go type for the rows
	// rows counts those of the open row group, which starts at groupStart.
	rows       int
	groupStart int64
	shredder   *shredder
	summary    Summary
}

// NewWriter returns a writer of a file with the given fields, whose names differ. The compression
// is snappy unless another is named. widths narrows some columns, by name, and must hold all their values.
func NewWriter(out io.Writer, fields []types.Field, widths map[string]Width, compression string) (*Writer, error) {
	w := &Writer{out: out, fields: fields, widths: widths, codec: codecs[cmp.Or(compression, "snappy")]}
	if w.codec == nil {
		return nil, fault.New(fault.Usage,
			"Parquet cannot be compressed with %q; choose snappy, zstd, gzip, brotli, lz4 or none", compression)
	}
	for _, field := range fields {
		if err := checkStorable(field.Name, field.Type); err != nil {
			return nil, err
		}
		none := types.NullValue(field.Type)
		w.summary.Columns = append(w.summary.Columns, ColumnSummary{Min: none, Max: none})
	}
	w.shredder = newShredder(fields)
	w.Writer = format.Batches(types.Of(fields), w.add)
	return w, nil
}

// BufferSize implements format.Buffering.
func (w *Writer) BufferSize() int64 {
	return groupBytes + openPageBytes + int64(len(w.shredder.leafTypes))*columnWriterBytes
}

// start chooses version 1 pages and the oldest encodings, which every reader knows.
func (w *Writer) start(first []*vector.Vector) {
	if w.file != nil {
		return
	}
	page := min(max(openPageBytes/max(len(w.shredder.leafTypes), 1), 1<<10), 256<<10)
	root := orderedGroup{}
	for _, field := range w.fields {
		node := w.widths[field.Name].node(field.Type, page >= leastDictionaryBytes)
		root.fields = append(root.fields, namedNode{pq.Optional(node), field.Name})
	}

	schema := pq.NewSchema("schema", root)
	options := []pq.WriterOption{
		schema, pq.Compression(w.codec), pq.DataPageVersion(1),
		pq.PageBufferSize(page), pq.DictionaryMaxBytes(int64(page)), pq.DataPageStatistics(false),
	}
	if page < leastDictionaryBytes {
		options = append(options, pq.ColumnPageBuffers(smallPageBuffers))
	}
	paths := schema.Columns()
	for i, column := range w.shredder.columns {
		isLong := first != nil && hasLongValue(first[i])
		for leaf := column.firstLeaf; leaf < column.endLeaf; leaf++ {
			// The specification gives intervals no order, and forbids their bounds.
			t := w.shredder.leafTypes[leaf]
			if t.Kind == types.Interval || isLong && t.HasSpans() {
				options = append(options, pq.SkipPageBounds(paths[leaf]...))
			}
		}
	}
	w.file = pq.NewWriter(w.out, options...)
}

func hasLongValue(v *vector.Vector) bool {
	if !v.Type.HasSpans() {
		return false
	}
	for i := range v.Words {
		if !v.IsNull(i) && len(v.Bytes(i)) > longestBound {
			return true
		}
	}
	return false
}

func (w *Writer) add(b *vector.Batch) error {
	w.start(b.Columns)
	writers := w.file.ColumnWriters()
	for i, field := range w.fields {
		w.summary.Columns[i].add(b.Columns[i])
		leaves, err := w.shredder.shred(i, b.Columns[i], w.widths[field.Name])
		if err != nil {
			return fault.New(fault.Data, "column %q: %w", field.Name, err)
		}
		for leaf, values := range leaves {
			if _, err := writers[w.shredder.columns[i].firstLeaf+leaf].WriteRowValues(values); err != nil {
				return err
			}
		}
	}

	w.rows += b.Len
	w.summary.Rows += int64(b.Len)
	if w.rows < groupRows && w.file.Size()-w.groupStart < groupBytes {
		return nil
	}
	err := w.file.Flush()
	w.rows = 0
	w.groupStart = w.file.Size()
	return err
}

// Close implements format.Writer.
func (w *Writer) Close() error {
	w.start(nil)
	err := w.file.Close()
	w.summary.Bytes = w.file.Size()
	return err
}
