package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mrsql/catalog"
	"mrsql/catalog/source"
	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

var errClosed = fault.New(fault.Usage, "the connection is closed")

// namespace is a kind of name. A table, a macro and a variable may have the same.
type namespace uint8

const (
	tableNames namespace = iota
	macroNames
	tableMacroNames
	variableNames
)

// definition is a name with what it stands for: a declared table, a view, kept rows, a macro, or a variable's value.
type definition struct {
	name  string
	space namespace
	table *catalog.Declaration
	view  *logical.View
	rows  *sharedRows
	macro *logical.Macro
	value *types.Value
	// inherited is set on what a fork has from its origin.
	inherited bool
}

func (d definition) hasNameOf(other definition) bool {
	return d.space == other.space && strings.EqualFold(d.name, other.name)
}

func (d definition) mayBeTemporary() bool {
	return d.rows != nil || d.table != nil && d.table.IsTemporary()
}

// temporary returns the rows of a temporary table, which has none while it is only declared.
func (d definition) temporary() *temporary.Table {
	if d.rows == nil {
		return temporary.Empty(d.name, d.table.Columns)
	}
	return d.rows.table
}

// sharedRows is a temporary table that outlives its name for as long as a query reads it.
type sharedRows struct {
	table *temporary.Table
	users atomic.Int32
}

func newSharedRows(table *temporary.Table) *sharedRows {
	rows := &sharedRows{table: table}
	rows.users.Store(1)
	return rows
}

func (d definition) release() {
	if d.rows != nil && d.rows.users.Add(-1) == 0 {
		d.rows.table.Drop()
	}
}

// creation is what a CREATE says about a name that is taken.
type creation struct{ replace, ifNotExists bool }

func (c creation) allows(d definition, taken definitions) (bool, error) {
	switch {
	case c.replace || taken.index(d) < 0:
		return true, nil
	case c.ifNotExists:
		return false, nil
	case taken[taken.index(d)].inherited:
		return true, nil
	default:
		return false, fault.New(fault.Query, "%q already exists; write CREATE OR REPLACE to define it anew", d.name)
	}
}

func definitionOf(bound logical.Statement) (definition, creation, bool) {
	switch c := bound.(type) {
	case *logical.CreateTable:
		return definition{name: c.Declaration.Name, table: &c.Declaration}, creation{c.Replace, c.IfNotExists}, true
	case *logical.CreateView:
		return definition{name: c.View.Name, view: &c.View}, creation{c.Replace, c.IfNotExists}, true
	case *logical.CreateMacro:
		d := definition{name: c.Macro.Name, space: macroNames, macro: &c.Macro}
		if c.Macro.IsTable {
			d.space = tableMacroNames
		}
		return d, creation{c.Replace, c.IfNotExists}, true
	default:
		return definition{}, creation{}, false
	}
}

// definitions have distinct names.
type definitions []definition

func (ds definitions) index(d definition) int { return slices.IndexFunc(ds, d.hasNameOf) }

// table returns what a table's name stands for, which is zero if it is not defined.
func (ds definitions) table(name string) definition {
	if i := ds.index(definition{name: name}); i >= 0 {
		return ds[i]
	}
	return definition{}
}

func (ds definitions) tables() (declared []catalog.Declaration, stored []source.Table) {
	for _, d := range ds {
		if d.table != nil {
			declared = append(declared, *d.table)
		} else if d.rows != nil {
			stored = append(stored, d.rows.table)
		}
	}
	return declared, stored
}

func (ds definitions) views() (views []logical.View) {
	for _, d := range ds {
		if d.view != nil {
			views = append(views, *d.view)
		}
	}
	return views
}

// macros returns those of a namespace by their names in lower case.
func (ds definitions) macros(space namespace) map[string]*logical.Macro {
	macros := map[string]*logical.Macro{}
	for _, d := range ds {
		if d.space == space {
			macros[strings.ToLower(d.name)] = d.macro
		}
	}
	return macros
}

func (ds definitions) release() {
	for _, d := range ds {
		d.release()
	}
}

// session is what CREATE has defined on a connection.
type session struct {
	mu      sync.Mutex
	defined definitions
	closed  bool
	// turn is full while a statement changes a temporary table.
	turn chan struct{}
}

func newSession() session { return session{turn: make(chan struct{}, 1)} }

// takeTurn waits for the statements that change temporary tables.
func (s *session) takeTurn(ctx context.Context) (end func(), err error) {
	select {
	case s.turn <- struct{}{}:
		return func() { <-s.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// advance takes over the next version of the temporary table old.
func (s *session) advance(old definition, next *temporary.Table) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.defined, old)
	if i < 0 {
		next.Drop()
		return fault.New(fault.Query, "table %s was dropped or replaced while it was being changed", old.name)
	}
	old.release()
	s.defined[i] = definition{name: old.name, rows: newSharedRows(next)}
	return nil
}

// snapshot returns the session's definitions and those below that they do not hide. It must be released.
func (s *session) snapshot(below definitions) (definitions, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	all := slices.Clone(s.defined)
	for _, d := range all {
		if d.rows != nil {
			d.rows.users.Add(1)
		}
	}
	for _, d := range below {
		if s.defined.index(d) < 0 {
			all = append(all, d)
		}
	}
	return all, nil
}

// define takes over d. seen is the snapshot of the statement that made it.
func (s *session) define(d definition, how creation, seen definitions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	proceed, err := how.allows(d, slices.Concat(s.defined, seen))
	if s.closed {
		proceed, err = false, errClosed
	}
	if !proceed {
		d.release()
		return err
	}
	s.remove(d)
	s.defined = append(s.defined, d)
	return nil
}

func (s *session) drop(d definition, ifExists bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.remove(d) && !ifExists {
		return fault.New(fault.Query,
			"cannot drop %q: no CREATE of this run made it, and DROP removes no file and nothing from %s",
			d.name, catalogName)
	}
	return nil
}

// dropMacro drops one macro. seen is the snapshot of the statement.
func (s *session) dropMacro(drop *logical.DropMacro, seen definitions) error {
	d := definition{name: drop.Name, space: macroNames}
	if drop.OnlyTable || seen.index(d) < 0 {
		d.space = tableMacroNames
	}
	return s.drop(d, drop.IfExists)
}

func (s *session) remove(d definition) bool {
	i := s.defined.index(d)
	if i >= 0 {
		s.defined[i].release()
		s.defined = slices.Delete(s.defined, i, i+1)
	}
	return i >= 0
}

func (s *session) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.defined.release()
	s.defined = nil
	s.closed = true
}
