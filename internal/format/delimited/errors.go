package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/format/cell"
	"mrsql/internal/types"
)

func (f *File) flawReason(bad badRecord) string {
	switch bad.flaw {
	case Unclosed:
		return "a quote is never closed"
	case AfterQuote:
		return "a quoted field goes on after its closing quote"
	case Swallowing:
		return "a quote runs over lines that look like whole rows"
	case notUTF8:
		return "the text is not valid " + cmp.Or(f.Encoding, "UTF-8")
	}
	return fmt.Sprintf("the row has %s, not %d", plural(int64(bad.count), "field"), f.Width)
}

func (f *File) flawError(bad badRecord, line int64, record []byte) error {
	if bad.flaw == tooLong {
		return f.TooLong(line)
	}
	help := []string{f.flawAdvice(bad, record)}
	switch {
	case f.Cure != "":
		help = append(help, f.Cure)
	case bad.flaw == notUTF8 && f.Encoding == "" && !utf8.Valid(record) && !strings.Contains(f.Options, ", encoding = "):
		help = append(help, f.call("encoding = 'windows-1252'")+" reads Western European text")
	}
	help = append(help, f.call("on_error = 'skip'")+" drops such rows")
	return fault.New(fault.Data, "%s, line %d: %s: %s; %s", f.Name, line, f.flawReason(bad), cell.Show(record), strings.Join(help, "; "))
}

// flawAdvice names the likely cause of a bad record, or the option for it.
func (f *File) flawAdvice(bad badRecord, record []byte) string {
	switch {
	case bad.flaw == notUTF8:
		return "name the file's encoding"
	case bad.flaw == Swallowing:
		return fmt.Sprintf("quote = '' reads quotes as they are typed, and quote = '%c' as quoting", f.Quote)
	case bad.flaw != ragged && !f.hasEscape() && bytes.Contains(record, []byte{'\\', f.Quote}):
		return `escape = '\' reads quotes that follow a backslash`
	case bad.flaw != ragged:
		return "quote = '' reads quotes as they are typed"
	case f.Widths != nil:
		return "the line goes on past the last of the widths"
	case startsWithTotal(record):
		return "skip_footer = 1 leaves out a last line"
	case f.Aligned:
		return "where values hold spaces or are left out, the columns need widths"
	case int(bad.count) < f.Width:
		return "null_padding = true fills short rows with NULL"
	}
	return "a value that holds the separator needs quotes"
}

// call returns the call that reads the file with the user's options and one more.
func (f *File) call(option string) string {
	return fmt.Sprintf("%s('%s'%s, %s)", cmp.Or(f.Function, "read_csv"), strings.ReplaceAll(f.Name, "'", "''"), f.Options, option)
}

func (c *column) misfitReason(value []byte) string {
	if c.Type.Kind == types.Null {
		return fmt.Sprintf("column %q: %s is the first value", c.Name, cell.Show(value))
	}
	if c.Type.IsNested() {
		return c.parser.Explain(c.Name, value)
	}
	return fmt.Sprintf("column %q: %s does not fit %s", c.Name, cell.Show(value), c.Type)
}

func (r *reader) misfitError(c *column, row int) error {
	value := r.index.record(row).Cell(c.Field)
	place := fmt.Sprintf("%s, line %d, %s", r.file.Name, r.line(row), c.misfitReason(value))
	if !c.Guessed {
		return fault.New(fault.Data, "%s; %s, or on_error = 'skip' drops such rows; %s shows every cell as text",
			place, c.Advice(value), r.file.call("all_varchar = true"))
	}
	err := fault.New(fault.Disproved, "%s, against what the first rows suggested; say what the column is with types = {'%s': 'TEXT'}",
		place, strings.ReplaceAll(c.Name, "'", "''"))
	err.Table = r.scan.request.Table
	return err
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
