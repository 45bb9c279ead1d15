package bind

import (
	"path"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

func noTable() relation { return relation{node: oneRow(), columns: &columnList{}} }

// from binds a part of FROM. Its subqueries and table functions can see the scope outer.
func (b *binder) from(node ast.ResultSetNode, outer *scope) relation {
	if b.err != nil {
		return noTable()
	}
	if join, ok := node.(*ast.Join); ok {
		if join.Right == nil {
			return b.from(join.Left, outer)
		}
		return b.join(join, outer)
	}
	source := node.(*ast.TableSource)
	alias := &tidb.Mark{}
	if source.AsName.O != "" {
		alias = b.text.Mark(source.AsName)
	}
	if name, ok := source.Source.(*ast.TableName); ok {
		return b.table(b.text.Mark(name.Name), alias, outer)
	}
	if single, ok := source.Source.(*ast.SelectStmt); ok {
		if mark, _ := b.text.Marker(single.Fields.Fields[0].Expr); mark.Role == tidb.Generator {
			return b.generated(b.query(single, outer), mark.Text, alias)
		}
	}
	return b.relationOf(b.derived(source.Source, fold(alias.Text), outer), alias)
}

// derived binds a subquery in FROM. One that a hint names is bound as a WITH query is, which has a name in the tree.
func (b *binder) derived(node ast.Node, alias string, outer *scope) result {
	if !slices.ContainsFunc(b.hints, func(h logical.Hint) bool { return slices.Contains(h.Tables, alias) }) {
		return b.query(node, outer)
	}
	q := &namedQuery{mark: &tidb.Mark{Name: tidb.Name{Text: alias}}, body: node}
	home := &scope{parent: &scope{parent: outer}, with: q}
	return b.readWith(home, home, b.start(node), alias)
}

// generated names the rows of a table function. As in Postgres, a bare alias also names the column.
func (b *binder) generated(r result, function string, alias *tidb.Mark) relation {
	generated := b.relationOf(r, orNamed(alias, function))
	if b.err == nil && alias.Text != "" && alias.Names == nil && generated.columns.find(alias.Text) == nil {
		generated.columns.all = append(generated.columns.all, &column{name: alias.Text, table: alias.Text, id: r.ids[0], hidden: true})
	}
	return generated
}

// orNamed returns alias, with a name if it has none.
func orNamed(alias *tidb.Mark, name string) *tidb.Mark {
	if alias.Text != "" {
		return alias
	}
	return &tidb.Mark{Name: tidb.Name{Text: name}, Names: alias.Names}
}

func (b *binder) relationOf(r result, alias *tidb.Mark) relation {
	columns := make([]column, len(r.ids))
	for i, name := range b.rename(r.names, alias.Names) {
		columns[i] = column{name: name, id: r.ids[i]}
	}
	return named(r.root, alias.Text, columns)
}

func named(node logical.Node, name string, columns []column) relation {
	list := &columnList{all: make([]*column, len(columns))}
	for i := range columns {
		columns[i].table, list.all[i] = name, &columns[i]
	}
	return relation{node: node, columns: list, tables: []table{{name, list}}}
}

// table binds a name or a path. A name is first a WITH query, then a view, then the catalog's.
func (b *binder) table(mark, alias *tidb.Mark, outer *scope) relation {
	if mark.Role == tidb.OneRow {
		return noTable()
	}
	if mark.Role == tidb.Table {
		alias := orNamed(alias, mark.Text)
		if home := outer.findWith(mark.Text); home != nil {
			return b.relationOf(b.readWith(outer, home, mark.At, fold(alias.Text)), alias)
		}
		if view := b.findView(mark.Text); view != nil {
			return b.relationOf(b.readView(view, mark.At, fold(alias.Text)), alias)
		}
	}
	ref, t := b.resolveTable(mark, outer)
	if t == nil {
		return noTable()
	}
	r := b.scan(t, orNamed(alias, defaultAlias(ref)), mark.At)
	if alias.Text == "" && mark.Text != "" && mark.Text != r.tables[0].name {
		r.tables = append(r.tables, table{mark.Text, r.columns})
	}
	return r
}

// defaultAlias returns the name of a table that has no alias: its file's, up to the first dot.
func defaultAlias(ref catalog.Ref) string {
	name := ref.Name
	if len(ref.Paths) > 0 {
		name = ref.Paths[0]
	}
	name, _, _ = strings.Cut(path.Base(name), ".")
	return name
}

// tableRef returns the catalog's name for the table of a mark.
func tableRef(source token.Source, mark *tidb.Mark, env Env) (catalog.Ref, error) {
	if mark.Reader == nil {
		return catalog.Ref{Name: mark.Text}, nil
	}
	return mark.Reader.Ref(source, env.Params)
}

func (b *binder) resolveTable(mark *tidb.Mark, outer *scope) (catalog.Ref, *catalog.Table) {
	ref, err := tableRef(b.text.Source, mark, b.env)
	if err != nil {
		b.fail(mark.At, err)
		return ref, nil
	}
	t, err := b.env.Catalog.Table(b.ctx, ref)
	if err == nil {
		b.sampledNames = b.sampledNames || t.Open
		return ref, t
	}
	if fault.KindOf(err) != fault.Query {
		b.fail(mark.At, err)
	} else if mark.Reader == nil {
		b.failf(mark.At, "%v", b.unknownTable(err, mark.Text, outer))
	} else {
		b.failf(blamed(mark), "%v", err)
	}
	return ref, nil
}

// blamed returns where a reader's first unknown option is, or else where the reader is.
func blamed(mark *tidb.Mark) token.Pos {
	for _, option := range mark.Reader.Options {
		if !slices.Contains(catalog.OptionNames(mark.Reader.Function), option.Name) {
			return option.At
		}
	}
	return mark.At
}

// scan reads a table. Its columns join the scan as they are used.
func (b *binder) scan(t *catalog.Table, alias *tidb.Mark, at token.Pos) relation {
	b.spend(at, len(t.Columns))
	node := &logical.Scan{Table: t, Alias: fold(alias.Text)}
	columns := make([]column, len(t.Columns))
	var visible []string
	for i := range t.Columns {
		c := &t.Columns[i]
		columns[i] = column{name: c.Name, scan: node, position: i, hidden: c.Hidden}
		if alias.Names != nil && !c.Hidden {
			visible = append(visible, c.Name)
		}
	}
	if alias.Names != nil {
		for i, name := range b.rename(visible, alias.Names) {
			columns[i].name = name
		}
	}
	return named(node, alias.Text, columns)
}
