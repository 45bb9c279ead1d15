package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const oldDictionary = meta.PlainDictionary //nolint:staticcheck // files of version 1 have it

// chunk reads the levels and values of one leaf in one row group. Its buffers serve one after another.
type chunk struct {
	pages
	leaf *node
	reading
	// unread counts the levels in the pages to come, and left those in the present one.
	unread int64
	left   int
	// deferred is set while the present page's body has not been read. skipped counts rows of the page
	// that nobody wanted, and that its levels and values have still to pass over.
	deferred bool
	skipped  int
	// lostFraction is set once a value has had digits below a microsecond.
	lostFraction bool

	page                     []byte
	repetitions, definitions runs
	// The page's values are in numbers, if inRuns is set, or else in values.
	inRuns  bool
	numbers runs
	values  plain
	decoder decoder
	// entries is what the numbers stand for: the dictionary, or the two booleans.
	entries    *vector.Vector
	dictionary vector.Vector
	// coded is the dictionary as vectors name it, or nil if they cannot.
	coded          *vector.Dictionary
	hasDictionary  bool
	dictionaryPage []byte
	dictionarySize int64
	// longestEntry is the most bytes that a text of the dictionary has.
	longestEntry int

	stored vector.Vector
	// codes are the numbers that were read last, and picks the values of the wanted rows.
	codes, picks []int32
}

var booleans = &vector.Vector{Type: types.Bool.Type(), Words: []int64{0, 1}}

func (c *chunk) open(f *file, group *meta.RowGroup, leaf *node) error {
	stored := &group.Columns[leaf.firstLeaf]
	if leaf != c.leaf {
		c.leaf = leaf
		c.reading = readingOf(leaf)
	}
	c.unread = stored.MetaData.NumValues
	c.left = 0
	c.deferred = false
	c.hasDictionary = false
	if err := c.pages.open(f, stored); err != nil {
		return err
	}
	if stored.MetaData.Type != leaf.Type.V || c.unread < group.NumRows || leaf.repetition == 0 && c.unread != group.NumRows {
		return errors.New("the footer contradicts itself")
	}
	return nil
}

// fill reads on until a page has levels left, unless the chunk has none. It may defer the page's body.
func (c *chunk) fill() error {
	for c.left == 0 && c.unread > 0 {
		if c.deferred {
			c.skipBody()
			c.deferred = false
		}
		err := c.nextHeader()
		if err != nil {
			return err
		}
		if c.header.Type == meta.DictionaryPage {
			err = c.readDictionary()
		} else {
			err = c.announcePage()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// announcePage counts a data page's levels, and takes the memory for it. The body of one that needs no more than that
// is deferred until a row of it is wanted.
func (c *chunk) announcePage() (err error) {
	count, encoding, err := c.describePage()
	if err != nil {
		return err
	}
	if count < 0 || int64(count) > c.unread {
		return errors.New("the pages have more values than the footer says")
	}
	c.left = int(count)
	c.unread -= int64(count)
	c.skipped = 0
	c.deferred = true

	if encoding != meta.Plain && encoding != oldDictionary && encoding != meta.RLEDictionary || c.wantedBytes() > 0 {
		return c.readBody()
	}
	c.page, err = c.roomForBody(c.page)
	return err
}

func (c *chunk) describePage() (count int32, encoding meta.Encoding, err error) {
	switch h := &c.header; {
	case h.Type == meta.DataPage && h.DataPageHeader.Valid:
		return h.DataPageHeader.V.NumValues, h.DataPageHeader.V.Encoding, nil
	case h.Type == meta.DataPageV2 && h.DataPageHeaderV2.Valid:
		return h.DataPageHeaderV2.V.NumValues, h.DataPageHeaderV2.V.Encoding, nil
	default:
		return 0, 0, errors.New("a page is of no known kind")
	}
}

// readBody reads the present page, if it was deferred.
func (c *chunk) readBody() (err error) {
	if !c.deferred {
		return nil
	}
	c.deferred = false
	if wanted := c.wantedBytes(); wanted > 0 {
		c.page, err = c.start(c.page, wanted)
	} else {
		c.page, err = c.body(c.page)
	}
	if err != nil {
		return err
	}
	return c.startPage()
}

func (c *chunk) readDictionary() (err error) {
	h := &c.header.DictionaryPageHeader.V
	c.dictionaryPage, err = c.body(c.dictionaryPage)
	if err != nil {
		return err
	}
	n := int(h.NumValues)
	if c.hasDictionary || n < 0 || n > 8*len(c.dictionaryPage) || h.Encoding != meta.Plain && h.Encoding != oldDictionary {
		return errors.New("a dictionary is malformed")
	}
	const bytesPerEntry = 16 // a word as it is stored, and one as it is read
	if more := int64(n)*bytesPerEntry - c.dictionarySize; more > 0 {
		if err := c.memory.reserve(more); err != nil {
			return err
		}
		c.dictionarySize += more
	}
	c.hasDictionary = true
	c.dictionary.Type = c.Type
	if err := c.load(&c.dictionary, &plain{data: c.dictionaryPage}, n, nil); err != nil {
		return err
	}

	c.coded = nil
	if n > 0 && c.dictionary.Nulls == nil {
		c.coded = &vector.Dictionary{Values: &c.dictionary}
	}
	c.longestEntry = 0
	if c.Type.HasSpans() && n > 0 {
		c.longestEntry = vector.SpanLength(slices.Max(c.dictionary.Words)) // a span's length is its high half
	}
	return nil
}

func (c *chunk) startPage() (err error) {
	var encoding meta.Encoding
	var repetitions, definitions []byte
	data := c.page
	if c.header.Type == meta.DataPage {
		v1 := &c.header.DataPageHeader.V
		encoding = v1.Encoding
		repetitions, data, err = cutLevels(data, c.leaf.repetition, v1.RepetitionLevelEncoding)
		if err != nil {
			return err
		}
		definitions, data, err = cutLevels(data, c.leaf.definition, v1.DefinitionLevelEncoding)
		if err != nil {
			return err
		}
	} else {
		v2 := &c.header.DataPageHeaderV2.V
		encoding = v2.Encoding
		repetitions, data = data[:v2.RepetitionLevelsByteLength], data[v2.RepetitionLevelsByteLength:]
		definitions, data = data[:v2.DefinitionLevelsByteLength], data[v2.DefinitionLevelsByteLength:]
	}
	c.repetitions = runs{data: repetitions, width: uint(bits.Len32(uint32(c.leaf.repetition)))}
	c.definitions = runs{data: definitions, width: uint(bits.Len32(uint32(c.leaf.definition)))}
	return c.startValues(encoding, data)
}

// cutLevels parts the levels of a version 1 page from what follows them.
func cutLevels(data []byte, highest int32, encoding meta.Encoding) (levels, rest []byte, err error) {
	switch {
	case highest == 0:
		return nil, data, nil
	case encoding != meta.RLE:
		return nil, nil, unsupported("the encoding " + encoding.String() + " for levels")
	case len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4:
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

func (c *chunk) startValues(encoding meta.Encoding, data []byte) (err error) {
	c.inRuns = false
	c.values = plain{}
	switch {
	case len(data) == 0: // all are NULL
	case encoding == meta.Plain:
		c.values.data = data
	case encoding == oldDictionary || encoding == meta.RLEDictionary:
		if !c.hasDictionary || data[0] > 32 {
			return errors.New("a page refers to a dictionary that is not there")
		}
		c.inRuns = true
		c.entries = &c.dictionary
		c.numbers = runs{data: data[1:], width: uint(data[0])}
	case encoding == meta.RLE && c.leaf.Type.V == meta.Boolean:
		data, _, err = cutLevels(data, 1, encoding)
		c.inRuns = true
		c.entries = booleans
		c.numbers = runs{data: data, width: 1}
	default:
		c.values, err = c.decoder.decode(c.memory, c.leaf, encoding, data, c.left)
	}
	return err
}
