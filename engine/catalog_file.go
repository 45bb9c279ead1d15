package engine

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/sql"
)

const catalogName = "mrsql.sql"

// catalogFile is the folder's mrsql.sql as it was last read.
type catalogFile struct {
	mu       sync.Mutex
	version  string
	declared definitions
}

// load returns what the file declares now.
func (c *catalogFile) load(ctx context.Context, fsys storage.FS) (definitions, error) {
	info, err := fsys.Stat(ctx, catalogName)
	// To those who may not list, S3 denies a missing file just as it does a forbidden one.
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, storage.ErrUnlisted) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if info.Version == c.version {
		return c.declared, nil
	}
	file, err := fsys.Open(ctx, catalogName)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := ReadScript(io.NewSectionReader(file, 0, sql.MaxText+1))
	if err != nil {
		return nil, err
	}
	declared, err := declare(ctx, text)
	if err != nil {
		return nil, inCatalogFile(err)
	}
	c.version, c.declared = info.Version, declared
	return declared, nil
}

// ReadScript reads SQL text, though no more than it takes for Run to refuse it as too long.
func ReadScript(r io.Reader) (string, error) {
	const byteOrderMark = "\uFEFF"
	text, err := io.ReadAll(io.LimitReader(r, sql.MaxText+1))
	if len(text) > sql.MaxText {
		return string(text), err
	}
	return strings.TrimPrefix(string(text), byteOrderMark), err
}

func declare(ctx context.Context, text string) (declared definitions, err error) {
	script, err := sql.Parse(text)
	if err != nil {
		return nil, err
	}
	for i, parsed := range script {
		if !parsed.IsDeclaration() || parsed.Params() > 0 {
			return nil, fault.New(fault.Query,
				"statement %d is not a declaration; "+
					"the file may hold only CREATE TABLE name (columns), CREATE VIEW and CREATE MACRO", i+1)
		}
		bound, err := parsed.Bind(ctx, sql.Env{Notify: func(string) {}})
		if err != nil {
			return nil, err
		}
		d, how, _ := definitionOf(bound)
		if proceed, err := how.allows(d, declared); err != nil {
			return nil, err
		} else if !proceed {
			continue
		}
		if d.table != nil {
			d.table.Trusted = true
		}
		if d.macro != nil {
			d.macro.Trusted = true
		}
		declared = append(slices.DeleteFunc(declared, d.hasNameOf), d)
	}
	return declared, nil
}

// inCatalogFile moves an error's position into its message, since it is not one in the user's SQL.
func inCatalogFile(err error) error {
	moved := fault.New(fault.Query, "%s: %v", catalogName, err)
	if cause, is := errors.AsType[*fault.Error](err); is {
		moved.Excerpt = cause.Excerpt
	}
	return moved
}

// catalogGuard keeps a confined connection from writing mrsql.sql, whose declarations are not confined.
type catalogGuard struct {
	storage.FS
	system *storage.System
}

func (g catalogGuard) Create(ctx context.Context, name string, existing storage.Existing) (storage.Draft, error) {
	if err := g.check(name); err != nil {
		return nil, err
	}
	return g.FS.Create(ctx, name, existing)
}

func (g catalogGuard) CreateFolder(ctx context.Context, name string, existing storage.Existing) (storage.FolderDraft, error) {
	if err := g.check(name); err != nil {
		return nil, err
	}
	return g.FS.CreateFolder(ctx, name, existing)
}

func (g catalogGuard) check(name string) error {
	// Windows ignores dots and spaces at the end of a name.
	if strings.EqualFold(strings.TrimRight(filepath.Base(name), ". "), catalogName) || g.system.Aliases(name, catalogName) {
		return fault.New(fault.Denied, "this connection may not write %s", catalogName)
	}
	return nil
}
