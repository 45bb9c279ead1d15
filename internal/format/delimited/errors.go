package delimited

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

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
	const skip = "on_error = 'skip' drops such rows"
	var help string
	switch {
	case bad.flaw == tooLong:
		return f.TooLong(line)
	case bad.flaw == notUTF8:
		help = "name the file's encoding, as in read_csv(…, encoding = 'windows-1252')"
	case bad.flaw == Swallowing:
		help = fmt.Sprintf("quote = '' reads quotes as they are typed, and quote = '%c' as quoting", f.Quote)
	case bad.flaw != ragged && !f.hasEscape() && bytes.Contains(record, []byte{'\\', f.Quote}):
		help = `escape = '\' reads quotes that follow a backslash, and ` + skip
	case bad.flaw != ragged:
		help = "quote = '' reads quotes as they are typed, and " + skip
	case startsWithTotal(record):
		help = "skip_footer = 1 leaves out a last line, and " + skip
	case int(bad.count) < f.Width:
		help = "null_padding = true fills short rows with NULL, and " + skip
	default:
		help = "a value that holds the separator needs quotes, and " + skip
	}
	return fault.New(fault.Data, "%s, line %d: %s: %s; %s", f.Name, line, f.flawReason(bad), cell.Show(record), help)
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
		return fault.New(fault.Data, "%s; %s, or on_error = 'skip' drops such rows", place, c.Advice(value))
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
