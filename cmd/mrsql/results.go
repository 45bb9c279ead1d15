package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/front/render"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// The formats that are for people, and so are not among those of files.
const (
	tableFormat = "table"
	lineFormat  = "line"
)

var errClosedPipe = errors.New("standard output was closed")

// resultFlags say where results go, and in what form.
type resultFlags struct {
	path              string
	nested            bool
	options           output.Options
	maxRows, maxWidth int
	// stream, if not nil, takes the place of standard output. path is then its name, and only tells the format.
	stream *os.File
}

func formatNames() []string {
	return append([]string{tableFormat, lineFormat}, formats.OutputNames()...)
}

func (f *resultFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.options.Format, "format", "", "result `FORMAT`: "+strings.Join(formatNames(), ", ")+
		"\n(default: by the extension of -o; else table on a terminal and csv in a pipe)")
	flags.StringVarP(&f.path, "output", "o", "", "write the result to `FILE`, whole or not at all, replacing it")
	flags.IntVar(&f.maxRows, "max-rows", render.DefaultRows, "a table shows at most `N` rows; -1 for all")
	flags.IntVar(&f.maxWidth, "max-width", 0, "a table is at most `N` characters wide; -1 for any width (default: the terminal's)")
	flags.BoolVar(&f.options.NoHeader, "no-output-header", false, "CSV and TSV without the line of names")
	flags.BoolVar(&f.options.EscapeFormulas, "escape-formulas", false, "CSV and TSV: put ' before text that a spreadsheet would run")
	nested, _ := strconv.ParseBool(os.Getenv("MRSQL_NESTED"))
	flags.BoolVar(&f.nested, "nested", nested, "print a file's nested and binary columns as they are, not as text (or set MRSQL_NESTED=1)")
	offer(cmd, "format", formatNames()...)
}

// results is the destination of a run's results.
type results struct {
	resultFlags
	screen render.Screen
	// plainPlans is set if EXPLAIN prints its text as it is, rather than as rows in the format.
	plainPlans bool
	// beforePrint is called before each write to standard output, which may be the progress bar's terminal.
	beforePrint func()
	// draft is the file of -o, from the first result on; filled is set once it has a whole one.
	draft  storage.Draft
	filled bool
}

func (f *resultFlags) open() (*results, error) {
	r := &results{resultFlags: *f, beforePrint: func() {}}
	asked, fallback := strings.ToLower(f.options.Format), formats.DefaultOutput
	if asked != "" && !slices.Contains(formatNames(), asked) {
		return nil, fault.New(fault.Usage, "%q is not a format; --format takes %s", asked, strings.Join(formatNames(), ", "))
	}
	if min(f.maxRows, f.maxWidth) < render.NoLimit {
		return nil, fault.New(fault.Usage, "--max-rows and --max-width take a whole number, or -1 for no limit")
	}
	if r.path == "-" {
		r.path = ""
	}
	if err := formats.CheckPath(r.path); err != nil && asked == "" {
		return nil, err
	}
	var named string
	var terminal bool
	if r.path != "" {
		named, r.options.Compression = formats.FromPath(r.path)
		r.options.Path = r.path
	} else {
		r.screen, terminal = render.ScreenOf(os.Stdout)
	}
	r.screen.MaxRows = cmp.Or(f.maxRows, render.NoLimit)
	r.screen.Width = cmp.Or(f.maxWidth, r.screen.Width)
	r.filled = r.hasOutput()
	if terminal {
		fallback = tableFormat
	}
	r.options.Format = cmp.Or(asked, named, fallback)
	r.plainPlans = r.options.Compression == "" && cmp.Or(asked, named, tableFormat) == tableFormat
	switch {
	case terminal && isBinary(r.options.Format):
		return nil, fault.New(fault.Usage, "%s is not for a terminal; add -o FILE or a pipe", asked)
	case (asked == tableFormat || asked == lineFormat) && r.options.Compression != "":
		return nil, fault.New(fault.Usage, "the %s format cannot be compressed; choose another --format", asked)
	}
	return r, nil
}

// hasOutput reports whether the file that takes the results has been written to.
func (r *results) hasOutput() bool {
	if r.stream == nil {
		return r.draft != nil
	}
	info, err := r.stream.Stat()
	return err == nil && info.Size() > 0
}

func isBinary(name string) bool { return formats.OutputNamed(name).Binary }

// attach sends a request's results here.
func (r *results) attach(ctx context.Context, request *engine.Request) {
	request.Output = func(fields []types.Field) (format.Writer, error) { return r.writer(ctx, fields) }
	request.EscapeFormulas = r.options.EscapeFormulas
	request.Format = r.options.Format
	request.Nested = r.nested || r.path != ""
	if formats.OutputNamed(r.options.Format).Nests {
		request.NestedFlag = "--nested"
	}
	request.Finished = func(engine.Outcome) { r.filled = r.hasOutput() }
	request.Describing = func(describes bool) { r.screen.Whole = describes }
	if r.plainPlans {
		request.Explain = func(text string) error {
			w, err := r.destination(ctx)
			if err == nil {
				_, err = io.WriteString(w, render.Lines(text))
			}
			return err
		}
	}
}

func (r *results) writer(ctx context.Context, fields []types.Field) (format.Writer, error) {
	if r.filled && r.options.Compression == output.Zip {
		return nil, fault.New(fault.Usage, "a zip file holds one result, and this script has more; write the others with COPY")
	}
	if r.filled && formats.OutputNamed(r.options.Format).OneResult {
		return nil, fault.New(fault.Usage,
			"a %s file holds one result, and this script has more; write the others with COPY", r.options.Format)
	}
	to, err := r.destination(ctx)
	if err != nil {
		return nil, err
	}
	if r.options.Format == tableFormat {
		return render.NewTable(to, fields, r.screen), nil
	}
	w, err := r.encoder(to, fields)
	if err != nil || r.draft == nil || r.filled || storage.IsDevice(r.draft) {
		return w, err
	}
	return firstResult{w, r}, nil
}

func (r *results) encoder(to io.Writer, fields []types.Field) (format.Writer, error) {
	if r.options.Format == lineFormat {
		return render.NewRecords(to, fields), nil
	}
	return formats.NewWriter(to, fields, r.options)
}

// firstResult is alone in its file, so that starting the file again takes it back.
type firstResult struct {
	format.Writer
	results *results
}

func (f firstResult) Discard() { f.results.discard() }

func (f firstResult) BufferSize() int64 { return format.BufferSize(f.Writer) }

func (r *results) destination(ctx context.Context) (io.Writer, error) {
	if r.stream != nil {
		return r.stream, nil
	}
	if r.path == "" {
		return standardOutput{before: r.beforePrint}, nil
	}
	if r.draft != nil {
		return r.draft, nil
	}
	var err error
	r.draft, err = createFile(ctx, r.path)
	return r.draft, err
}

// createFile starts a file that a flag names, and so is not relative to --dir.
func createFile(ctx context.Context, path string) (storage.Draft, error) {
	files, err := storage.New(storage.Config{})
	if err != nil {
		return nil, err
	}
	defer files.Close()
	if err := engine.CheckOutsideDelta(ctx, files, path); err != nil {
		return nil, err
	}
	return files.Create(ctx, path, storage.Replace)
}

// show puts out a result that no query gave, whole even as a table.
func (r *results) show(ctx context.Context, fields []types.Field, rows *vector.Batch) error {
	r.screen.MaxRows = render.NoLimit
	w, err := r.writer(ctx, fields)
	if err != nil {
		return err
	}
	chunk, err := w.Encode(nil, rows)
	if err == nil {
		err = w.Write(chunk)
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		return err
	}
	return r.commit()
}

func (r *results) commit() error {
	if r.draft == nil {
		return nil
	}
	return r.draft.Commit()
}

func (r *results) discard() {
	if r.draft != nil {
		r.draft.Discard()
		r.draft = nil
	}
}

// standardOutput tells its reader's leaving from other failures.
type standardOutput struct{ before func() }

func (o standardOutput) Write(p []byte) (int, error) {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // Windows's EPIPE
	o.before()
	n, err := os.Stdout.Write(p)
	if errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData)) {
		err = errClosedPipe
	}
	return n, err
}
