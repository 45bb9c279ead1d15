package bind

import (
	"slices"
	"strings"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/sql/syntax"
)

// unknownQualifier fails for a table that is not among those in reach.
func (b *binder) unknownQualifier(name syntax.Name, tables []string) *expr.Expr {
	return b.failf(name.At, "there is no table or alias %q here%s", name.Qualifier, fault.Suggest(name.Qualifier, tables))
}

// unknownColumn fails with the nearest of the names in reach, or among more.
func (b *binder) unknownColumn(s *scope, name *syntax.Column, more []string) *expr.Expr {
	var tables []string
	for ; s != nil && b.err == nil; s = s.parent {
		for _, t := range s.tables {
			tables = append(tables, t.name)
			if t.name != "" && strings.EqualFold(t.name, name.Qualifier) {
				return b.failf(name.At, "%s has no column %q%s", t.name, name.Text, fault.Suggest(name.Text, t.columns.names()))
			}
		}
		if s.columns != nil {
			more = append(more, s.columns.names()...)
		}
	}
	if slices.ContainsFunc(more, func(column string) bool { return strings.EqualFold(column, name.Qualifier) }) && name.Qualifier != "" {
		return b.failf(name.At, "%q is a column and no table; only a whole column can be named here", name.Qualifier)
	}
	if name.Qualifier != "" {
		return b.unknownQualifier(name.Name, tables)
	}
	advice := fault.Suggest(name.Text, more)
	if name.DoubleQuoted {
		advice = " (a text goes in single quotes)" + advice
	}
	return b.failf(name.At, "unknown column %q%s", name.Text, advice)
}

// unknownTable restates the catalog's error for an unknown table if a WITH query or a view is near its name.
func (b *binder) unknownTable(err error, name string, outer *scope) error {
	var known []string
	for s := outer; s != nil; s = s.parent {
		if s.with != nil {
			known = append(known, s.with.alias.Name)
		}
	}
	for _, view := range b.env.Views {
		known = append(known, view.Name)
	}
	tables, _ := b.env.Catalog.Names(b.ctx) // Without them the suggestion is only poorer.
	if fault.Suggest(name, known) == "" || slices.ContainsFunc(tables, func(t string) bool { return strings.EqualFold(t, name) }) {
		return err
	}
	return fault.New(fault.Query, "unknown table %q%s", name, fault.Suggest(name, append(known, tables...)))
}

// refuseUnknown fails if no function has the name of c, or only one that cannot stand alone in an expression.
func (b *binder) refuseUnknown(c syntax.Call) {
	switch class := function.ClassOf(c.Name); {
	case class == function.Table && !function.HasKernel(c.Name):
		b.failf(c.At, "%s is supported in FROM, and as unnest(%[1]s(…))", c.Name)
	case class == function.OrderedSet:
		b.failf(c.At, "%s needs WITHIN GROUP (ORDER BY …)", c.Name)
	case class != function.Unknown || b.err != nil:
	case equivalents[c.Name] != "":
		b.failf(c.At, "unknown function %q; write %s", c.Name, equivalents[c.Name])
	default:
		b.failf(c.At, "unknown function %q%s", c.Name, fault.Suggest(c.Name, append(function.Names(), namesOf(b.env.Macros)...)))
	}
}
