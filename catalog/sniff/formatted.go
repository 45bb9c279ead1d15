package sniff

import (
	"fmt"

	"mrsql/internal/format/style"
	"mrsql/internal/types"
)

// formatting is what the cells of a column show beyond a plain type: their written style, and their labels.
type formatting struct {
	// styles has seen every cell that could teach it something, so its counts are too low where most are plain.
	styles style.Detector
	// labelCount counts the labels, and labels holds the first few.
	labelCount int64
	labels     []Example
	// innerLabel is set if a label is known to stand among the values, and so is no total or unit.
	innerLabel bool
	// quotedNumber is set by a number in a string, where the source could have written it as a number.
	quotedNumber bool
}

func (f *formatting) addLabel(text []byte, line int64) {
	f.labelCount++
	if len(f.labels) < mostLabels {
		f.labels = append(f.labels, example(text, line))
	}
}

// merge takes in all but the labels themselves, which only their own file needs.
func (f *formatting) merge(other *formatting) {
	f.styles.Options = other.styles.Options
	f.styles.Merge(&other.styles)
	f.labelCount += other.labelCount
	f.innerLabel = f.innerLabel || other.innerLabel
	f.quotedNumber = f.quotedNumber || other.quotedNumber
}

// finding returns the style of a column that is text and has just one plain reading, or none.
func (p *Profile) finding() style.Finding {
	if p.Type().Kind != types.Text || p.Ambiguous() {
		return style.Finding{}
	}
	f := p.formatting.styles.Finding()
	if p.formatting.quotedNumber && f.Plain {
		if !f.SameScale { // 1.10 beside 1.9 is a version.
			return style.Finding{}
		}
		return f
	}
	if (f.Plain || p.isPlainButFor(f.Strays)) && !p.isPlainButForLabels() {
		return style.Finding{}
	}
	return f
}

func (p *Profile) isPlainButFor(strays int64) bool { return strays > 0 && p.Fit+strays == p.Values }

// isPlainButForLabels reports whether only rows of units or totals keep the column from having a type.
func (p *Profile) isPlainButForLabels() bool {
	return p.isPlainButFor(p.formatting.labelCount) && !p.formatting.innerLabel
}

// Reading returns how a column of text is read as values, if it is.
func (p *Profile) Reading(column string, reader Reader) (types.Reading, bool) {
	if p.Ambiguous() {
		return types.Reading{Doubt: types.TwoReadings, Message: p.Ambiguity(column, reader)}, true
	}

	f := p.finding()
	r := types.Reading{Style: f.Style.String(), Value: f.Type}
	switch {
	case f.Outcome == style.Text:
		return types.Reading{}, false
	case f.Outcome == style.Mixed:
		r.Doubt = types.MixedStyles
		r.Message = fmt.Sprintf("column %q mixes styles, as in %s and %s; it sorts and compares as text",
			column, Example(f.Example), Example(f.Other))
	case f.Outcome == style.Ambiguous:
		r.Doubt = types.TwoReadings
		cure := fmt.Sprintf("say which in %s(…), with %s", reader.Function, f.Cure)
		if reader.lacksMarks(f.Cure) {
			cure = cleanMarks
		}
		r.Message = fmt.Sprintf("column %q has two readings: %s %s; %s", column, Example(f.Example), f.Doubt, cure)
		if f.SortsAsTyped {
			r.Doubt, r.Message = types.MixedStyles, r.Message+"; until then it sorts as typed"
		}
	case f.Strays > 0:
		r.Doubt, r.Message = types.StrayRow, strayMessage(column, &f, reader)
		if f.Plain && !p.formatting.quotedNumber && p.Marker.Value == "" { // SQL reads no markers.
			r.Style = ""
		}
	default:
		r.Message = fmt.Sprintf("column %q is read as %s, like %s", column, f.Style.Describe(), Example(f.Example))
	}
	return r, true
}

func strayMessage(column string, f *style.Finding, reader Reader) string {
	return fmt.Sprintf("column %q is text because of %s, and the rest is read as %s; "+
		"leave that row out with %s, or make the cell NULL with %s",
		column, Example(f.Stray), f.Style.Describe(), reader.rowFilters(), reader.nulling(f.Stray.Value))
}

// IsFormatted reports whether all values are in one style that no plain type reads.
func (p *Profile) IsFormatted() bool {
	f := p.finding()
	return f.Outcome == style.Fits && f.Strays == 0
}

// guessesStyle reports whether further rows could change how the column's text is read. None can unmix styles.
func (p *Profile) guessesStyle() bool {
	outcome := p.finding().Outcome
	return outcome == style.Fits || outcome == style.Ambiguous
}

// StyleAs spells the style in which the cells are values of a declared type. It is "" if they need none, or have none.
func (p *Profile) StyleAs(t types.Type) string {
	f := p.finding()
	alike := FamilyOf(t) == FamilyOf(f.Type) && (FamilyOf(t) != 0 || t.Kind == f.Type.Kind)
	if f.Outcome != style.Fits || !alike || f.Plain || p.isPlainButFor(f.Strays) {
		return ""
	}
	return f.Style.String()
}

// SameScale reports whether the column's strings are numbers only because all have as many decimals.
func (p *Profile) SameScale() bool { return p.formatting.quotedNumber && p.finding().Plain }

// Labels returns the cells of a sample that are known to be outside the style of their column.
func (p *Profile) Labels() (labels []string) {
	if !p.Sampled || p.formatting.labelCount == 0 || p.finding().Strays == 0 {
		return nil
	}
	for _, label := range p.formatting.labels {
		labels = append(labels, label.Value)
	}
	return labels
}
