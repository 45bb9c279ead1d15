package types

// Reading is the number, date or time that the cells of a text stand for, as $9.50 stands for 9.50.
// Only the binder and the casts know of it: to all else, such a text is any other.
type Reading struct {
	// Style is the spelling of the style that the cells are written in, or "" for values as SQL writes them.
	Style string
	// Value is the type of the values. With TwoReadings or MixedStyles it may be left out.
	Value Type
	Doubt Doubt
	// Message names the column, and tells whoever uses its values how it was read, or what the doubt is and its cure.
	Message string
}

// Doubt is what keeps some cells of a text from having a value.
type Doubt uint8

// The doubts.
const (
	// NoDoubt is of cells that are all in one style.
	NoDoubt Doubt = iota
	// TwoReadings is of cells that fit two styles which disagree. Any use of their values or their order is an error.
	TwoReadings
	// MixedStyles is of cells that share no style or currency. They sort as text, and to compute with them is an error.
	MixedStyles
	// StrayRow is of cells in one style but for a few, such as a total's. It is an error if one of those is asked its value.
	StrayRow
)

// HasValues reports whether the style is settled, so that cells can be read.
func (r Reading) HasValues() bool {
	return r.Value.Kind != Null && (r.Doubt == NoDoubt || r.Doubt == StrayRow)
}

// TextWith returns the type of a text that has a reading.
func TextWith(r Reading) Type {
	// As parts, a reading is compared, and sent to other processes, like those of any type.
	value := Field{Name: r.Style, Type: r.Value}
	doubt := Field{Name: string([]byte{byte(r.Doubt)}) + r.Message}
	return Type{Kind: Text, parts: intern([]Field{value, doubt})}
}

// HasReading reports whether t was made by TextWith.
func (t Type) HasReading() bool { return t.Kind == Text && t.parts != nil }

// Reading returns the reading of a text, and the zero Reading if t has none.
func (t Type) Reading() Reading {
	if !t.HasReading() {
		return Reading{}
	}
	value, doubt := t.parts.fields[0], t.parts.fields[1].Name
	return Reading{Style: value.Name, Value: value.Type, Doubt: Doubt(doubt[0]), Message: doubt[1:]}
}

// Plain returns t without its readings, at any depth.
func (t Type) Plain() Type {
	if t.HasReading() {
		return Text.Type()
	}
	return t.MapParts(Type.Plain)
}
