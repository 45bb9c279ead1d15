package parquet

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"reflect"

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

type writer struct {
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
	values     []pq.Value
	fixed      []byte
}

// NewWriter returns a writer of a file with the given fields, whose names differ. The compression
// is snappy unless another is named. widths narrows some columns, by name, and must hold all their values.
func NewWriter(out io.Writer, fields []types.Field, widths map[string]Width, compression string) (format.Writer, error) {
	w := &writer{out: out, fields: fields, widths: widths, codec: codecs[cmp.Or(compression, "snappy")]}
	if w.codec == nil {
		return nil, fault.New(fault.Usage,
			"Parquet cannot be compressed with %q; choose snappy, zstd, gzip, brotli, lz4 or none", compression)
	}
	w.Writer = format.Batches(types.Of(fields), w.add)
	return w, nil
}

// BufferSize implements format.Buffering.
func (w *writer) BufferSize() int64 {
	return groupBytes + openPageBytes + int64(len(w.fields))*columnWriterBytes
}

// start chooses version 1 pages and the oldest encodings, which every reader knows.
func (w *writer) start(first []*vector.Vector) {
	if w.file != nil {
		return
	}
	page := min(max(openPageBytes/max(len(w.fields), 1), 1<<10), 256<<10)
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
	for i, field := range w.fields {
		if !isOrdered(field.Type) || first != nil && hasLongValue(first[i]) {
			options = append(options, pq.SkipPageBounds(schema.Columns()[i]...))
		}
	}
	w.file = pq.NewWriter(w.out, options...)
}

// isOrdered is false for intervals: the specification gives them no order, and forbids their bounds.
func isOrdered(t types.Type) bool {
	switch t.Kind {
	case types.Null, types.Bool, types.Int, types.Decimal, types.Double, types.Date, types.Time, types.Timestamp, types.Text:
		return true
	case types.List:
		return isOrdered(t.Element())
	case types.Interval:
	}
	return false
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

func (w *writer) add(b *vector.Batch) error {
	w.start(b.Columns)
	for i, column := range w.file.ColumnWriters() {
		w.values, w.fixed = w.values[:0], w.fixed[:0]
		if err := w.appendColumn(b.Columns[i], i); err != nil {
			return fault.New(fault.Data, "column %q: %w", w.fields[i].Name, err)
		}
		if _, err := column.WriteRowValues(w.values); err != nil {
			return err
		}
	}

	w.rows += b.Len
	if w.rows < groupRows && w.file.Size()-w.groupStart < groupBytes {
		return nil
	}
	err := w.file.Flush()
	w.rows = 0
	w.groupStart = w.file.Size()
	return err
}

func (w *writer) Close() error {
	w.start(nil)
	return w.file.Close()
}

// isNarrow reports whether Parquet keeps the values of a type in 32 bits.
func isNarrow(t types.Type) bool {
	return t.Kind == types.Date || t.Kind == types.Decimal && t.Precision <= 9
}

func nodeOf(t types.Type, dictionaries bool) pq.Node {
	inDictionary := func(n pq.Node) pq.Node {
		if dictionaries {
			return pq.Encoded(n, &pq.RLEDictionary)
		}
		return pq.Encoded(n, &pq.Plain)
	}
	switch t.Kind {
	case types.Bool:
		return pq.Leaf(pq.BooleanType)
	case types.Decimal:
		if t.IsWide() {
			return pq.Decimal(int(t.Scale), int(t.Precision), pq.FixedLenByteArrayType(16))
		}
		if isNarrow(t) {
			return inDictionary(pq.Decimal(int(t.Scale), int(t.Precision), pq.Int32Type))
		}
		return inDictionary(pq.Decimal(int(t.Scale), int(t.Precision), pq.Int64Type))
	case types.Double:
		return pq.Leaf(pq.DoubleType)
	case types.Date:
		return inDictionary(pq.Date())
	case types.Time:
		return pq.TimeAdjusted(pq.Microsecond, false)
	case types.Timestamp:
		return pq.TimestampAdjusted(pq.Microsecond, false)
	case types.Interval:
		return pq.IntervalNode()
	case types.Text:
		return inDictionary(pq.String())
	case types.List:
		return pq.List(pq.Optional(nodeOf(t.Element(), dictionaries)))
	case types.Null, types.Int:
		return inDictionary(pq.Int(64))
	default:
		panic("no Parquet type for " + t.String())
	}
}

// The definition levels of a list: it is present, it has elements, the element is not NULL.
const (
	emptyList = iota + 1
	nullElement
	presentElement
)

func (w *writer) appendColumn(v *vector.Vector, column int) error {
	narrow := w.widths[w.fields[column].Name] != 0
	for i := range v.Words {
		switch {
		case v.IsNull(i):
			w.values = append(w.values, pq.Value{}.Level(0, 0, column))
		case narrow:
			w.values = append(w.values, narrowValue(v, i).Level(0, 1, column))
		case v.Type.Kind == types.List:
			if err := w.appendList(v.Type.Element(), v.Bytes(i), column); err != nil {
				return err
			}
		default:
			value, err := w.value(v, i)
			if err != nil {
				return err
			}
			w.values = append(w.values, value.Level(0, 1, column))
		}
	}
	return nil
}

func (w *writer) appendList(elem types.Type, list []byte, column int) error {
	elements := vector.New(elem)
	elements.AppendElements(list)
	if elements.Len() == 0 {
		w.values = append(w.values, pq.Value{}.Level(0, emptyList, column))
	}
	for i := range elements.Words {
		if elements.IsNull(i) {
			w.values = append(w.values, pq.Value{}.Level(min(i, 1), nullElement, column))
			continue
		}
		value, err := w.value(elements, i)
		if err != nil {
			return err
		}
		w.values = append(w.values, value.Level(min(i, 1), presentElement, column))
	}
	return nil
}

// value returns row i of v, which is not NULL, in the physical type that nodeOf chose.
func (w *writer) value(v *vector.Vector, i int) (pq.Value, error) {
	switch v.Type.Kind {
	case types.Text:
		return pq.ByteArrayValue(v.Bytes(i)), nil
	case types.Bool:
		return pq.BooleanValue(v.Words[i] != 0), nil
	case types.Double:
		return pq.DoubleValue(v.Floats()[i]), nil
	case types.Null, types.Int, types.Time, types.Timestamp:
		return pq.Int64Value(v.Words[i]), nil
	case types.Date, types.Decimal:
		if isNarrow(v.Type) {
			return pq.Int32Value(int32(v.Words[i])), nil
		}
		if v.Type.IsWide() {
			return w.wideDecimal(v.Int128(i)), nil
		}
		return pq.Int64Value(v.Words[i]), nil
	case types.Interval:
		return w.interval(v.Interval(i))
	case types.List: // appendList takes a list apart, and none holds another
	}
	return pq.Value{}, fmt.Errorf("%s cannot be written as one Parquet value; cast it to TEXT", v.Type)
}

func (w *writer) wideDecimal(x types.Int128) pq.Value {
	start := len(w.fixed)
	w.fixed = binary.BigEndian.AppendUint64(w.fixed, uint64(x.Hi))
	w.fixed = binary.BigEndian.AppendUint64(w.fixed, x.Lo)
	return pq.FixedLenByteArrayValue(w.fixed[start:])
}

func (w *writer) interval(p types.Period) (pq.Value, error) {
	millis := p.Micros / 1000
	negative := p.Months < 0 || p.Days < 0 || p.Micros < 0
	if negative || p.Micros%1000 != 0 || millis > math.MaxUint32 {
		const rule = "an interval in Parquet is not negative and has whole milliseconds, at most 49 days of them"
		return pq.Value{}, fmt.Errorf("%s, so it cannot be %s; cast it to TEXT", rule, types.IntervalValue(p))
	}

	start := len(w.fixed)
	for _, part := range [...]uint32{uint32(p.Months), uint32(p.Days), uint32(millis)} {
		w.fixed = binary.LittleEndian.AppendUint32(w.fixed, part)
	}
	return pq.FixedLenByteArrayValue(w.fixed[start:]), nil
}

// orderedGroup keeps its fields in their order, where a pq.Group would sort them by name.
type orderedGroup struct {
	pq.Group
	fields []pq.Field
}

func (g orderedGroup) Fields() []pq.Field { return g.fields }

type namedNode struct {
	pq.Node
	name string
}

func (n namedNode) Name() string { return n.name }

// Value is for writing Go structs, which this package does not do.
func (namedNode) Value(reflect.Value) reflect.Value { return reflect.Value{} }
