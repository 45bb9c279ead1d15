package bind

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func noTable() relation { return relation{node: oneRow(), columns: &columnList{}} }

// from binds a part of FROM, which may be nil. Its subqueries and table functions can see the scope outer.
func (b *binder) from(node syntax.Table, outer *scope) relation {
	if node == nil || b.err != nil {
		return noTable()
	}
	switch node := node.(type) {
	case *syntax.TableName:
		return b.table(node, outer)
	case *syntax.Files:
		return b.files(node)
	case *syntax.DerivedTable:
		return b.relationOf(b.derived(node.Query, fold(node.Alias.Name), outer), node.Alias)
	case *syntax.TableFunction:
		return b.tableCall(node, outer)
	case *syntax.Sampled:
		return b.sampled(node, outer)
	case *syntax.Join:
		return b.join(node, outer)
	default:
		b.unhandled(node)
		return noTable()
	}
}

// derived binds a subquery in FROM. One that a hint names is bound as a WITH query is, which has a name in the tree.
func (b *binder) derived(node *syntax.Query, alias string, outer *scope) result {
	if !slices.ContainsFunc(b.hints, func(h logical.Hint) bool { return slices.Contains(h.Tables, alias) }) {
		return b.query(node, outer)
	}
	q := &namedQuery{alias: syntax.Alias{Name: alias}, body: node, site: b.site}
	home := &scope{parent: &scope{parent: outer}, with: q}
	return b.readWith(home, home, node.Pos(), alias)
}

// generated names the rows of a table function. As in Postgres, a bare alias also names the column.
func (b *binder) generated(r result, function string, alias syntax.Alias) relation {
	generated := b.relationOf(r, orNamed(alias, function))
	namesColumn := alias.Name != "" && alias.Columns == nil && !isJSONTable(function)
	if b.err == nil && namesColumn && generated.columns.find(alias.Name) == nil {
		generated.columns.all = append(generated.columns.all, &column{name: alias.Name, table: alias.Name, id: r.ids[0], hidden: true})
	}
	return generated
}

// orNamed returns alias, with a name if it has none.
func orNamed(alias syntax.Alias, name string) syntax.Alias {
	alias.Name = cmp.Or(alias.Name, name)
	return alias
}

func (b *binder) relationOf(r result, alias syntax.Alias) relation {
	columns := make([]column, len(r.ids))
	for i, name := range b.rename(r.names, alias.Columns) {
		columns[i] = column{name: name, id: r.ids[i]}
	}
	return named(r.root, alias.Name, columns)
}

func named(node logical.Node, name string, columns []column) relation {
	list := &columnList{all: make([]*column, len(columns))}
	for i := range columns {
		columns[i].table, list.all[i] = name, &columns[i]
	}
	return relation{node: node, columns: list, tables: []table{{name, list}}}
}

// table binds a name. That is first a WITH query, then a view, then the catalog's.
func (b *binder) table(node *syntax.TableName, outer *scope) relation {
	alias := orNamed(node.Alias, node.Name)
	if home := outer.findWith(node.Name); home != nil {
		return b.relationOf(b.readWith(outer, home, node.At, fold(alias.Name)), alias)
	}
	if view := b.findView(node.Name); view != nil {
		return b.relationOf(b.readView(view, node.At, fold(alias.Name)), alias)
	}

	ref := catalog.Ref{Name: node.Name, ForAppend: syntax.Table(node) == b.appendedTo}
	t, err := b.env.Catalog.Table(b.ctx, ref)
	switch {
	case err == nil:
		r := b.scan(t, orNamed(node.Alias, defaultAlias(ref)), node.At)
		if node.Alias.Name == "" && node.Name != r.tables[0].name {
			r.tables = append(r.tables, table{node.Name, r.columns})
		}
		return r
	case isInformationSchema(node.Name):
		return b.informationSchema(node)
	case fault.KindOf(err) == fault.Query:
		b.failf(node.At, "%v", b.unknownTable(err, node.Name, outer))
	default:
		b.fail(node.At, err)
	}
	return noTable()
}

// files binds a table that is given by its paths.
func (b *binder) files(node *syntax.Files) relation {
	ref, err := b.readerRef(node.Reader)
	if err != nil {
		b.fail(node.At, err)
		return noTable()
	}
	ref.ForAppend = syntax.Table(node) == b.appendedTo
	t, err := b.env.Catalog.Table(b.ctx, ref)
	switch {
	case err == nil:
		return b.scan(t, orNamed(node.Alias, defaultAlias(ref)), node.At)
	case fault.KindOf(err) == fault.Query:
		b.failf(blamed(node), "%v", err)
	default:
		b.fail(node.At, err)
	}
	return noTable()
}

// defaultAlias returns the name of a table that has no alias: its file's, up to the first dot.
func defaultAlias(ref catalog.Ref) string {
	name := ref.Name
	if len(ref.Paths) > 0 {
		name = ref.Paths[0]
	}
	name, _, _ = strings.Cut(path.Base(storage.WithoutQuery(fault.Redact(name))), ".")
	return name
}

// blamed returns where a reader's first unknown option is, or else where the reader is.
func blamed(node *syntax.Files) token.Pos {
	for _, option := range node.Reader.Options {
		if !slices.Contains(catalog.OptionNames(node.Reader.Function), option.Name) {
			return option.At
		}
	}
	return node.At
}

// scan reads a table. Its columns join the scan as they are used.
func (b *binder) scan(t *catalog.Table, alias syntax.Alias, at token.Pos) relation {
	b.sampledNames = b.sampledNames || t.Open
	b.spend(at, len(t.Columns))
	node := &logical.Scan{Table: t, Alias: fold(alias.Name)}
	columns := make([]column, len(t.Columns))
	var visible []string
	for i := range t.Columns {
		c := &t.Columns[i]
		columns[i] = column{name: c.Name, scan: node, position: i, hidden: c.Hidden}
		if alias.Columns != nil && !c.Hidden {
			visible = append(visible, c.Name)
		}
	}
	if alias.Columns != nil {
		for i, name := range b.rename(visible, alias.Columns) {
			columns[i].name = name
		}
	}
	return named(node, alias.Name, columns)
}
