package xlsx

import (
	"context"
	"encoding/gob"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mrsql/catalog/csv"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/xlsx"
)

// Reader holds what the user has settled about a table's workbooks.
type Reader struct {
	// Sheet is a name, or "" for the first that is not hidden.
	Sheet string
	// Range is as it was given, and valid, or "".
	Range string
	// SkipFooter counts the last rows that are left out.
	SkipFooter int
	// Table holds the options that a sheet shares with delimited text.
	Table csv.Reader
}

// Layout is where a workbook's table is, and how the text of its cells is read.
type Layout struct {
	Sheet string
	// Area is where cells are looked for. Left and Right are the table's first and last column.
	Area        xlsx.Area
	Left, Right int
	// CommaColumns are those with a text that looks like a number with a decimal comma.
	CommaColumns map[int]bool
	Text         *csv.Layout
}

func init() { gob.Register(&Layout{}) }

// Division implements source.Layout. A sheet is one compressed stream.
func (*Layout) Division() source.Division { return source.Division{} }

// Setters implements source.Reader.
func (r *Reader) Setters() source.Setters {
	setters := r.Table.Setters()
	setters["sheet"] = source.SetText(&r.Sheet)
	setters["skip_footer"] = source.SetCount(&r.SkipFooter)
	setters["range"] = r.setRange
	for name := range setters {
		if !slices.Contains(options, name) {
			delete(setters, name)
		}
	}
	return setters
}

func (r *Reader) setRange(option source.Option) (err error) {
	r.Range, err = option.Text()
	if _, ok := xlsx.ParseArea(r.Range); err == nil && !ok {
		return option.Wrong("is a range of cells such as 'B3:F20', 'B3:F' or 'B:F'")
	}
	return err
}

// Check implements source.Checker.
func (r *Reader) Check(allDeclared bool) error { return r.Table.Check(allDeclared) }

// Skipped implements source.Skipper.
func (r *Reader) Skipped() string {
	if r.Range != "" || r.Table.Skip > 0 || r.SkipFooter > 0 {
		return "the cells that range, skip or skip_footer leave out"
	}
	return ""
}

// Describe implements source.Describer.
func (r *Reader) Describe(request *source.Request) source.Arguments {
	var arguments source.Arguments
	arguments.AddText("sheet", r.Sheet)
	if len(request.Files) == 1 {
		arguments.AddText("sheet", request.Files[0].Layout.(*Layout).Sheet)
	}
	arguments.AddText("range", r.Range)
	arguments.AddIf(r.SkipFooter > 0, "skip_footer", strconv.Itoa(r.SkipFooter))

	return append(arguments, slices.DeleteFunc(r.Table.Describe(asText(request)), func(a source.Argument) bool {
		return !slices.Contains(options, a.Name)
	})...)
}

// spelledOptions returns the options that were given, as they follow the path in a call.
func (r *Reader) spelledOptions() string {
	var spelled strings.Builder
	for _, a := range r.Describe(&source.Request{}) {
		spelled.WriteString(", " + a.Name + " = " + a.Value)
	}
	return spelled.String()
}

// Replay implements source.Replayer.
func (r *Reader) Replay(ctx context.Context, env format.Env, files []string, entries []delimited.Entry) error {
	return r.Table.Replay(ctx, env, files, entries)
}

// textReader returns the reader of the text that a sheet is turned into.
func (r *Reader) textReader() *csv.Reader {
	text := r.Table
	text.Delimiter, text.UnescapeGiven = ",", true
	text.Quote, text.Escape = csv.Character{Given: true, Byte: '"'}, csv.Character{Given: true}
	text.NullStrings = append(slices.Clone(text.NullStrings), errorMarker)
	return &text
}

// asText returns the request for the texts of a request's sheets.
func asText(request *source.Request) *source.Request {
	text := *request
	text.Files = slices.Clone(request.Files)
	for i := range text.Files {
		f := &text.Files[i]
		f.Info, f.Layout = textInfo(f.Name), f.Layout.(*Layout).Text
	}
	return &text
}

// Scan implements source.Reader.
func (r *Reader) Scan(ctx context.Context, env format.Env, request *source.Request) (format.Scan, error) {
	sheets := sheetFS{FS: env.FS, texts: map[string]sheetText{}}
	for _, f := range request.Files {
		open := func() (*xlsx.Book, error) { return xlsx.Open(ctx, env, f.Info) }
		sheets.texts[f.Name] = sheetText{
			name: f.Name, layout: f.Layout.(*Layout), open: open, ownsBook: true, table: request.Table, notify: env.Notify,
		}
	}

	textEnv := env
	textEnv.FS = sheets
	return r.textReader().Scan(ctx, textEnv, asText(request))
}

// findTab returns the sheet of a name, or for "" the first that is not hidden.
func findTab(book *xlsx.Book, file, name string) (xlsx.Tab, error) {
	if name == "" {
		first := slices.IndexFunc(book.Tabs, func(tab xlsx.Tab) bool { return !tab.Hidden })
		return book.Tabs[max(first, 0)], nil
	}
	at := slices.IndexFunc(book.Tabs, func(tab xlsx.Tab) bool { return strings.EqualFold(tab.Name, name) })
	if at < 0 {
		return xlsx.Tab{}, fault.New(fault.Query, "%s has no sheet %s, but %s", file, source.Quote(name), listTabs(book.Tabs))
	}
	return book.Tabs[at], nil
}

func listTabs(tabs []xlsx.Tab) string {
	names := make([]string, len(tabs))
	for i, tab := range tabs {
		names[i] = source.Quote(tab.Name)
		if tab.Hidden {
			names[i] += " (hidden)"
		}
	}
	return strings.Join(names, ", ")
}

// otherTabs says which sheets were not read, or is "".
func otherTabs(book *xlsx.Book, read xlsx.Tab) string {
	others := slices.DeleteFunc(slices.Clone(book.Tabs), func(tab xlsx.Tab) bool { return tab == read })
	if len(others) == 0 {
		return ""
	}
	return fmt.Sprintf("read the sheet %s, and not %s; choose with read_xlsx(…, sheet = %s)",
		source.Quote(read.Name), listTabs(others), source.Quote(others[0].Name))
}
