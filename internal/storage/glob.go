package storage

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"mrsql/internal/fault"
)

const wildcards = "*?[{"

// IsPattern reports whether a name has wildcards.
func IsPattern(name string) bool { return firstWildcard(name) >= 0 }

// firstWildcard returns the place of one, or -1. A web server has no folders, so a URL has them only inside an archive.
func firstWildcard(name string) int {
	literal, rest := "", name
	if IsWeb(name) {
		literal, rest = SplitWebArchive(name)
	}
	first := strings.IndexAny(rest, wildcards)
	if first < 0 {
		return -1
	}
	return len(literal) + first
}

// HasArchiveName reports whether a name, or a part of a pattern, ends as that of an archive does.
func HasArchiveName(name string) bool { return strings.EqualFold(Ext(name), ".zip") }

// copying ends the name of a file that Hadoop has not finished copying.
const copying = "._COPYING_"

// IsHidden reports whether the last part of a name keeps it out of folders and globs. The rule is
// Spark's: it starts with a dot, or with an underscore and is no column=value, or is still being copied.
func IsHidden(name string) bool {
	base := path.Base(name)
	return base[0] == '.' || base[0] == '_' && !strings.Contains(base, "=") || strings.HasSuffix(base, copying)
}

// Hidden reports whether an entry is kept out of folders and globs. Only files are copied, so a
// partition is shown however its value ends.
func (i Info) Hidden() bool {
	if i.IsDir && strings.Contains(path.Base(i.Name), "=") {
		return IsHidden(strings.TrimSuffix(i.Name, copying))
	}
	return IsHidden(i.Name)
}

// Glob returns what matches a pattern, sorted by name; no match is not an error. A part that is **
// stands for any number of folders, and a pattern that has one matches no folder, so nothing that is
// returned lies inside something else that is. Only a part that is itself hidden matches a hidden name,
// and only one that ends in .zip leads into an archive.
func Glob(ctx context.Context, fsys FS, pattern string) ([]Info, error) {
	pattern = filepath.ToSlash(pattern)
	first := firstWildcard(pattern)
	if first < 0 {
		first = len(strings.TrimRight(pattern, "/"))
	}
	start := strings.LastIndexByte(pattern[:first], '/') + 1
	parts := strings.FieldsFunc(pattern[start:], func(r rune) bool { return r == '/' })
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return !doublestar.ValidatePattern(part) }) {
		return nil, fault.New(fault.Query, "%q is not a valid pattern: close each [ and { before the next /", pattern)
	}
	if parts[len(parts)-1] == "**" {
		parts = append(parts, "*")
	}
	g := &globber{ctx: ctx, fs: fsys, filesOnly: slices.Contains(parts, "**")}
	if err := g.walk(pattern[:start], parts, nil); err != nil {
		return nil, err
	}
	slices.SortFunc(g.found, byName)
	return slices.CompactFunc(g.found, func(a, b Info) bool { return a.Name == b.Name }), nil
}

type globber struct {
	ctx       context.Context
	fs        FS
	filesOnly bool
	found     []Info
}

// walk matches parts below a folder. above holds the versions of the folders that ** went through.
func (g *globber) walk(folder string, parts, above []string) error {
	if err := context.Cause(g.ctx); err != nil {
		return err
	}
	if len(parts) > 1 && !IsPattern(parts[0]) {
		return g.walk(Join(folder, parts[0]), parts[1:], above)
	}
	if folder == "" {
		folder = "."
	}
	entries, err := g.fs.List(g.ctx, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if parts[0] == "**" && len(above) == 0 {
		if info, err := g.fs.Stat(g.ctx, folder); err == nil {
			above = append(above, info.Version)
		}
	}
	return g.match(entries, parts, above)
}

func (g *globber) match(entries []Info, parts, above []string) error {
	part, rest := parts[0], parts[1:]
	if part == "**" {
		if err := g.match(entries, rest, above); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		var err error
		switch {
		case entry.Hidden() && !IsHidden(part), !doublestar.MatchUnvalidated(part, path.Base(entry.Name)):
		case len(rest) == 0:
			if !entry.IsDir || !g.filesOnly {
				g.found = append(g.found, entry)
			}
		case !entry.IsDir && !HasArchiveName(part):
		case part != "**":
			err = g.walk(entry.Name, rest, above)
		case entry.Version == "" || !slices.Contains(above, entry.Version): // else a link leads back up
			err = g.walk(entry.Name, parts, append(above, entry.Version))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
