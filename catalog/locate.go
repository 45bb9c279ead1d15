package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"mrsql/catalog/deltalake"
	"mrsql/catalog/pipe"
	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/storage/archive"
)

const (
	// stdinPath is standard input, written as a path.
	stdinPath = "-"
	// declarationsFile holds a folder's declarations, and so is none of its data.
	declarationsFile = "mrsql.sql"
)

// located is a file of a table.
type located struct {
	storage.Info
	// named is set if the user gave this very file, and not a folder or glob that holds it.
	named  bool
	format *source.Format
}

// locator collects the files that paths stand for.
type locator struct {
	catalog *Catalog
	fs      *archive.FS
	// mayBeEmpty is set if the columns are known, so that a folder without files is a table too.
	mayBeEmpty bool
	// plain is set while the files themselves are asked for, by a glob or a reader such as read_parquet,
	// also in the folder of a table with a log.
	plain bool
	files []located
	pipes map[string]*pipe.Pipe
	// alone is set if there is only one path. If that is a Delta table's folder, it becomes delta and gives no files.
	alone bool
	delta *storage.Info
}

func (c *Catalog) locate(ctx context.Context, r *request) (*locator, error) {
	l := &locator{catalog: c, fs: c.fs(r.trusted), mayBeEmpty: r.options.Columns != nil, alone: len(r.paths) == 1}
	if r.reader == deltalake.Function {
		return l, l.addDeltaScan(ctx, r.paths)
	}
	for _, name := range r.paths {
		l.plain = r.reader != ""
		if err := l.add(ctx, name); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *locator) add(ctx context.Context, name string) error {
	if name == "" {
		return fault.New(fault.Query, "a table's path cannot be empty")
	}
	if name == stdinPath {
		if l.catalog.scope.Stdin == nil {
			return errNoStdin()
		}
		return l.addPipe(l.catalog.scope.Stdin)
	}
	before := len(l.files)
	info, err := l.fs.Stat(ctx, name)
	switch {
	case err == nil && info.Stream && !isArriving(info):
		return l.openPipe(ctx, info.Name)
	case err == nil && !info.IsDir:
		if err := l.addFile(ctx, located{Info: info, named: true}); err != nil || len(l.files) > before || l.mayBeEmpty {
			return err
		}
		return errNoFiles("archive", name)
	case err == nil && l.alone && !l.plain && hasDeltaLog(ctx, l.fs, info.Name):
		l.delta = &info
		return nil
	case err == nil:
		if !l.plain {
			if err := refusePartitionOfTable(ctx, l.fs, info.Name); err != nil {
				return err
			}
		}
		if err := l.addFolder(ctx, info, nil); err != nil || len(l.files) > before || l.mayBeEmpty {
			return err
		}
		return errNoFiles("folder", name)
	case storage.IsPattern(name) && fault.KindOf(err) == fault.System:
		if err := l.addGlob(ctx, name); err != nil || len(l.files) > before {
			return err
		}
		return fault.New(fault.Query, "no file matches '%s'", name)
	case errors.Is(err, fs.ErrNotExist) && !storage.IsWeb(name):
		return fault.New(fault.Query, "there is no file or folder '%s'%s", name, l.suggest(ctx, name))
	}
	return err
}

// addDeltaScan takes the paths of delta_scan.
func (l *locator) addDeltaScan(ctx context.Context, paths []string) error {
	if len(paths) != 1 {
		return fault.New(fault.Query, "%s takes one folder; join several tables with UNION ALL", deltalake.Function)
	}
	folder, err := l.fs.Stat(ctx, paths[0])
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fault.New(fault.Query, "there is no folder '%s'%s", paths[0], l.suggest(ctx, paths[0]))
	case err == nil && !folder.IsDir:
		return fault.New(fault.Query, "'%s' is a file, but %s takes the folder of a Delta table", paths[0], deltalake.Function)
	}
	l.delta = &folder
	return err
}

// ErrNoFiles is in the error for a folder or an archive that is empty.
var ErrNoFiles = errors.New("no files to read")

func errNoFiles(kind, name string) error {
	return fault.New(fault.Query, "%s '%s' has %w (names that start with . or _ are left out)", kind, name, ErrNoFiles)
}

func errNoStdin() error {
	return fault.New(fault.Query, "standard input cannot be read as a table here; "+
		"it is one for a command whose SQL is an argument, or a file given with -f")
}

func (l *locator) suggest(ctx context.Context, name string) string {
	folder, base := path.Split(name)
	entries, _ := l.fs.List(ctx, cmp.Or(folder, ".")) // Without a listing there is no suggestion.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = path.Base(entry.Name)
	}
	return fault.Suggest(base, names)
}

func (l *locator) addGlob(ctx context.Context, pattern string) error {
	l.plain = true
	matches, err := storage.Glob(ctx, l.fs, pattern)
	if err != nil {
		return err
	}
	for _, match := range matches {
		if err := l.addEntry(ctx, match, nil); err != nil {
			return err
		}
	}
	return nil
}

// addFolder adds all that is below a folder. above holds the versions of the folders that lead to it.
func (l *locator) addFolder(ctx context.Context, folder storage.Info, above []string) error {
	if folder.Version != "" && slices.Contains(above, folder.Version) {
		return nil // A link leads back up.
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	entries, err := l.fs.List(ctx, folder.Name)
	if err != nil {
		return err
	}
	for _, entry := range l.withoutCopies(entries) {
		if path.Base(entry.Name) == storage.Unfinished {
			return fault.New(fault.Data, "%s is incomplete: a COPY to it is being committed, or was cut off; "+
				"wait, or run that again with OVERWRITE", folder.Name)
		}

		kind, err := tableFormatOfLog(ctx, l.fs, entry)
		if err != nil {
			return err
		}
		if kind != "" && !l.plain {
			return errTableFormat(folder.Name, kind)
		}
		if kind != "" || entry.Hidden() {
			continue
		}
		if err := l.addEntry(ctx, entry, append(above, folder.Version)); err != nil {
			return err
		}
	}
	return nil
}

// withoutCopies leaves out the entries of a folder that yield to another, so that sales.csv and the
// sales.xlsx that it was saved from do not count twice.
func (l *locator) withoutCopies(entries []storage.Info) []storage.Info {
	if !slices.ContainsFunc(entries, yields) {
		return entries
	}
	originals := map[string]string{}
	for _, entry := range entries {
		if !yields(entry) {
			originals[strings.ToLower(tableName(entry))] = entry.Name
		}
	}

	var kept []storage.Info
	for _, entry := range entries {
		original, found := originals[strings.ToLower(tableName(entry))]
		if found && yields(entry) && !entry.Hidden() {
			l.catalog.env.Notify(fmt.Sprintf("%s is left out, as a copy of %s; a glob reads both", entry.Name, original))
			continue
		}
		kept = append(kept, entry)
	}
	return kept
}

func (l *locator) addEntry(ctx context.Context, entry storage.Info, above []string) error {
	switch {
	case entry.IsDir:
		return l.addFolder(ctx, entry, above)
	case entry.Stream:
		return fault.New(fault.Data, "%s is a pipe or a device, which is read only if it is named itself", entry.Name)
	case path.Base(entry.Name) != declarationsFile:
		return l.addFile(ctx, located{Info: entry})
	}
	return nil
}

// addFile adds a file or, if that is an archive, its members.
func (l *locator) addFile(ctx context.Context, file located) error {
	isArchive, err := l.fs.IsArchive(ctx, file.Info)
	if err != nil {
		return err
	}
	if isArchive {
		return l.addFolder(ctx, file.Info, nil)
	}
	l.files = append(l.files, file)
	return nil
}

// openPipe adds a named pipe, which all references of the statement share.
func (l *locator) openPipe(ctx context.Context, name string) error {
	c := l.catalog
	if c.pipes[name] == nil {
		file, err := l.fs.Open(ctx, name)
		if err != nil {
			return err
		}
		c.pipes[name] = pipe.New(name, io.NewSectionReader(file, 0, math.MaxInt64))
		c.closers = append(c.closers, file, c.pipes[name])
	}
	return l.addPipe(c.pipes[name])
}

func (l *locator) addPipe(p *pipe.Pipe) error {
	info, err := p.Start(l.fs)
	if err != nil {
		return err
	}
	if l.pipes == nil {
		l.pipes = map[string]*pipe.Pipe{}
	}
	l.pipes[info.Name] = p
	l.files = append(l.files, located{Info: info, named: true})
	return nil
}
