package cell

import (
	"slices"

	"mrsql/internal/types"
)

// Spelling says how the values of a column are written.
type Spelling struct {
	// Type is of any kind but INTERVAL. Only NULLs fit the kind Null.
	Type types.Type
	// Guessed is set while the spelling rests on a sample.
	Guessed bool
	Marks
	// Pattern is the strptime pattern of a date, time or timestamp; "" is year first, as in ISO 8601.
	Pattern string
	// Style, if not "", spells the style of formatted cells, and stands for Marks and Pattern.
	Style string
	// SameScale asks of a guessed Style that each number has all the decimals of Type.
	SameScale bool
	// Zones holds the kinds of timestamp that fit a guess; 0 admits both.
	Zones Zones
	// Days has a timestamp at midnight written as a date, for a column that holds only dates so far.
	Days bool
	// Nulls are the cells, besides the empty one, that mean NULL.
	Nulls []string
	// EmptyIsText makes a bare empty cell of a TEXT column the empty string.
	EmptyIsText bool
}

// IsText reports whether a cell is its own value. So is one of JSON, which is not validated until it is looked into.
func (s *Spelling) IsText() bool {
	return s.Type.Kind == types.Text || s.Type.Kind == types.JSON && !s.Type.IsShaped()
}

// Marks is the punctuation of numbers.
type Marks struct {
	// Decimal is the decimal mark; 0 is the point.
	Decimal byte
	// Thousands, if not "", may stand between groups of digits.
	Thousands string
}

// Zones is a set of the two kinds of timestamp.
type Zones uint8

// The kinds of timestamp.
const (
	Local Zones = 1 << iota // without an offset
	Zoned
)

// Equal reports whether s and t read every cell alike.
func (s *Spelling) Equal(t *Spelling) bool {
	return s.Type == t.Type && s.Guessed == t.Guessed && s.Marks == t.Marks && s.Pattern == t.Pattern &&
		s.Style == t.Style && s.SameScale == t.SameScale &&
		s.Zones == t.Zones && s.EmptyIsText == t.EmptyIsText && slices.Equal(s.Nulls, t.Nulls)
}

func (m Marks) point() byte {
	if m.Decimal == 0 {
		return '.'
	}
	return m.Decimal
}
