package engine

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"mrsql/catalog"
	"mrsql/catalog/source"
	"mrsql/catalog/temporary"
	"mrsql/internal/fault"
	"mrsql/plan/logical"
)

var errClosed = fault.New(fault.Usage, "the connection is closed")

// definition is a name with what it stands for: a declared table, a view, or kept rows.
type definition struct {
	name  string
	table *catalog.Declaration
	view  *logical.View
	rows  *sharedRows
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

func (c creation) allows(name string, taken definitions) (bool, error) {
	switch {
	case c.replace || taken.index(name) < 0:
		return true, nil
	case c.ifNotExists:
		return false, nil
	default:
		return false, fault.New(fault.Query, "%q already exists; write CREATE OR REPLACE to define it anew", name)
	}
}

func definitionOf(bound logical.Statement) (definition, creation, bool) {
	switch c := bound.(type) {
	case *logical.CreateTable:
		return definition{name: c.Declaration.Name, table: &c.Declaration}, creation{c.Replace, c.IfNotExists}, true
	case *logical.CreateView:
		return definition{name: c.View.Name, view: &c.View}, creation{c.Replace, c.IfNotExists}, true
	default:
		return definition{}, creation{}, false
	}
}

// definitions have distinct names.
type definitions []definition

func (ds definitions) index(name string) int {
	return slices.IndexFunc(ds, func(d definition) bool { return strings.EqualFold(d.name, name) })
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
		if s.defined.index(d.name) < 0 {
			all = append(all, d)
		}
	}
	return all, nil
}

// define takes over d. seen is the snapshot of the statement that made it.
func (s *session) define(d definition, how creation, seen definitions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	proceed, err := how.allows(d.name, slices.Concat(s.defined, seen))
	if s.closed {
		proceed, err = false, errClosed
	}
	if !proceed {
		d.release()
		return err
	}
	s.remove(d.name)
	s.defined = append(s.defined, d)
	return nil
}

func (s *session) drop(d *logical.Drop) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.remove(d.Name) && !d.IfExists {
		return fault.New(fault.Query,
			"cannot drop %q: no CREATE of this run made it, and DROP removes no file and nothing from %s",
			d.Name, catalogName)
	}
	return nil
}

func (s *session) remove(name string) bool {
	i := s.defined.index(name)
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
