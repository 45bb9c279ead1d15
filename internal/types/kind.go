package types

// Kind is a type without its parameters.
type Kind uint8

// The kinds of value. Null is the type of the literal NULL and of a column with no values.
const (
	Null Kind = iota
	Bool
	Int
	Decimal
	Double
	Date
	Time
	Timestamp
	Interval
	Text
	List
	Struct
	Map
	JSON
	Blob
)

// Layout is how a value is held.
type Layout uint8

// The layouts.
const (
	OneWord Layout = iota
	TwoWords
	Bytes
)

// Ordering is how the values of a type compare. Hashes and sort keys must agree with comparisons, so
// all three follow from it.
type Ordering uint8

// The orderings.
const (
	// ByWord compares the word as a signed integer.
	ByWord Ordering = iota
	// ByInt128 compares both words as one signed integer.
	ByInt128
	// ByDouble compares what OrderedDouble makes of the word.
	ByDouble
	// ByLength compares intervals by Period.Length, so that a month equals 30 days.
	ByLength
	// ByBytes compares the span as unsigned bytes.
	ByBytes
	// ByCanonicalKey compares what AppendCanonicalKey makes of the span, since equal values may differ in their bytes.
	ByCanonicalKey
)

// descriptor is all that the engine knows of a kind, apart from its functions and casts.
type descriptor struct {
	name     string
	layout   Layout
	ordering Ordering
	print    func(dst []byte, t Type, d Datum) []byte
}

// descriptors is filled at start-up, since a nested value prints its parts through it.
var descriptors [1 << 8]descriptor

func init() {
	descriptors = [...]descriptor{
		Null:      {"NULL", OneWord, ByWord, printInt},
		Bool:      {"BOOLEAN", OneWord, ByWord, printBool},
		Int:       {"BIGINT", OneWord, ByWord, printInt},
		Decimal:   {"DECIMAL", OneWord, ByWord, printDecimal},
		Double:    {"DOUBLE", OneWord, ByDouble, printDouble},
		Date:      {"DATE", OneWord, ByWord, printDate},
		Time:      {"TIME", OneWord, ByWord, printTime},
		Timestamp: {"TIMESTAMP", OneWord, ByWord, printTimestamp},
		Interval:  {"INTERVAL", TwoWords, ByLength, printInterval},
		Text:      {"TEXT", Bytes, ByBytes, printText},
		List:      {"LIST", Bytes, ByBytes, printList},
		Struct:    {"STRUCT", Bytes, ByBytes, printAsJSON},
		Map:       {"MAP", Bytes, ByCanonicalKey, printAsJSON},
		JSON:      {"JSON", Bytes, ByCanonicalKey, printText},
		Blob:      {"BLOB", Bytes, ByBytes, printBlob},

		// With a place for every Kind, a look-up needs no check of bounds.
		len(descriptors) - 1: {},
	}
}

func (k Kind) String() string { return descriptors[k].name }

// Type returns the type of a kind that has no parameters.
func (k Kind) Type() Type { return Type{Kind: k} }
