package sniff

import (
	"fmt"
	"slices"
	"strings"
)

// Reader is the table function of a column's files. Messages offer only the options that it takes.
type Reader struct {
	Function string
	Options  []string
}

const marksOption = "decimal_separator"

// cleanMarks is the cure for numbers where no option names their marks.
const cleanMarks = "use replace to take out a mark between thousands, or to make a decimal mark a point"

// call spells a call with these options.
func (r Reader) call(options string) string { return r.Function + "(…, " + options + ")" }

// lacksMarks reports whether a cure names the marks of numbers, which the reader cannot be told.
func (r Reader) lacksMarks(cure string) bool {
	namesMarks := strings.Contains(cure, marksOption) || strings.Contains(cure, "thousands")
	return namesMarks && !slices.Contains(r.Options, marksOption)
}

// nulling spells what makes a cell NULL.
func (r Reader) nulling(cell string) string {
	quoted := "'" + strings.ReplaceAll(cell, "'", "''") + "'"
	if slices.Contains(r.Options, "nullstr") {
		return r.call("nullstr = " + quoted)
	}
	return fmt.Sprintf("nullif(…, %s)", quoted)
}

// rowFilters names what leaves a row out.
func (r Reader) rowFilters() string {
	if slices.Contains(r.Options, "skip_footer") {
		return "WHERE or skip_footer"
	}
	return "WHERE"
}
