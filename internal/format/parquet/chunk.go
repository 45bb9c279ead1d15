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
	entries        *vector.Vector
	dictionary     vector.Vector
	hasDictionary  bool
	dictionaryPage []byte
	dictionarySize int64
	// longestEntry is the most bytes that a text of the dictionary has.
	longestEntry int

	stored  vector.Vector
	scratch []int32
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
	c.hasDictionary = false
	if err := c.pages.open(f, stored); err != nil {
		return err
	}
	if stored.MetaData.Type != leaf.Type.V || c.unread < group.NumRows || leaf.repetition == 0 && c.unread != group.NumRows {
		return errors.New("the footer contradicts itself")
	}
	return nil
}

// fill reads on until a page has levels left, unless the chunk has none.
func (c *chunk) fill() error {
	for c.left == 0 && c.unread > 0 {
		err := c.nextHeader()
		if err != nil {
			return err
		}
		if c.header.Type == meta.DictionaryPage {
			err = c.readDictionary()
		} else {
			err = c.readDataPage()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *chunk) readDataPage() (err error) {
	c.page, err = c.body(c.page)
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
	if err := c.load(&c.dictionary, &plain{data: c.dictionaryPage}, n); err != nil {
		return err
	}

	c.longestEntry = 0
	if c.Type.HasSpans() && n > 0 {
		c.longestEntry = vector.SpanLength(slices.Max(c.dictionary.Words)) // a span's length is its high half
	}
	return nil
}

func (c *chunk) startPage() (err error) {
	var count int32
	var encoding meta.Encoding
	var repetitions, definitions []byte
	data := c.page
	switch h := &c.header; {
	case h.Type == meta.DataPage && h.DataPageHeader.Valid:
		v1 := &h.DataPageHeader.V
		count, encoding = v1.NumValues, v1.Encoding
		repetitions, data, err = cutLevels(data, c.leaf.repetition, v1.RepetitionLevelEncoding)
		if err != nil {
			return err
		}
		definitions, data, err = cutLevels(data, c.leaf.definition, v1.DefinitionLevelEncoding)
		if err != nil {
			return err
		}
	case h.Type == meta.DataPageV2 && h.DataPageHeaderV2.Valid:
		v2 := &h.DataPageHeaderV2.V
		count, encoding = v2.NumValues, v2.Encoding
		repetitions, data = data[:v2.RepetitionLevelsByteLength], data[v2.RepetitionLevelsByteLength:]
		definitions, data = data[:v2.DefinitionLevelsByteLength], data[v2.DefinitionLevelsByteLength:]
	default:
		return errors.New("a page is of no known kind")
	}
	if count < 0 || int64(count) > c.unread {
		return errors.New("the pages have more values than the footer says")
	}
	c.left = int(count)
	c.unread -= int64(count)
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

// load makes dst, which has the leaf's type, the next n of some plain values.
func (c *chunk) load(dst *vector.Vector, values *plain, n int) error {
	if c.convert == nil {
		return values.load(dst, c.leaf, n)
	}
	if err := values.load(&c.stored, c.leaf, n); err != nil {
		return err
	}
	err := c.convert(dst, &c.stored)
	if errors.Is(err, errFraction) {
		c.lostFraction = true
		return nil
	}
	return err
}

// readValues makes dst the page's next n values, which are not NULL.
func (c *chunk) readValues(dst *vector.Vector, n int) error {
	switch {
	case n == 0:
		dst.Reset(0)
		return nil
	case !c.inRuns:
		return c.load(dst, &c.values, n)
	}
	c.scratch = vector.Resize(c.scratch, n)
	if err := c.numbers.read(c.scratch); err != nil {
		return err
	}
	if !allBelow(c.scratch, c.entries.Len()) {
		return errors.New("a page refers to an entry that its dictionary lacks")
	}
	dst.Gather(c.entries, c.scratch)
	return nil
}

// readLevels fills levels from r, and counts those that are the highest.
func readLevels(r *runs, levels []int32, highest int32) (count int, err error) {
	if highest == 0 {
		clear(levels)
		return len(levels), nil
	}
	if err := r.read(levels); err != nil {
		return 0, err
	}
	if !allBelow(levels, int(highest)+1) {
		return 0, errors.New("a level is higher than the schema allows")
	}
	for _, level := range levels {
		count += int(types.BoolWord(level == highest))
	}
	return count, nil
}

// readRows makes dst the next rows of a flat column, one for each element of levels, which it
// overwrites. They are all in the present page.
func (c *chunk) readRows(dst *vector.Vector, levels []int32) error {
	n, highest := len(levels), c.leaf.definition
	c.left -= n
	if highest == 0 || c.definitions.skipRepeats(n, highest) {
		return c.readValues(dst, n)
	}
	present, err := readLevels(&c.definitions, levels, highest)
	if err != nil {
		return err
	}
	if err := c.readValues(dst, present); err != nil || present == n {
		return err
	}
	if highest > 1 {
		for i, level := range levels {
			levels[i] = int32(types.BoolWord(level == highest))
		}
	}
	dst.Extend(n - present)
	spread(dst.Words, levels, present)
	if dst.High != nil {
		spread(dst.High, levels, present)
	}
	nulls := dst.MakeNulls()
	for i, level := range levels {
		nulls[i] = level == 0 || dst.Type.Kind == types.Null
	}
	return nil
}

// spread moves the first words, of which so many are present, to the rows whose level is 1, and
// zeroes the others.
func spread(words []int64, levels []int32, present int) {
	for i := len(levels) - 1; i >= 0; i-- {
		present -= int(levels[i])
		words[i] = words[present] & -int64(levels[i])
	}
}
