package plan

import (
	"slices"

	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

// pushPaths has a scan read payload.user.id as a flat column of its own, so that Parquet reads one leaf and
// JSON builds nothing. A field of NULL is NULL, so the new column is right above an outer join too.
func pushPaths(p *planner, root logical.Node) logical.Node {
	pusher := pathPusher{planner: p, paths: map[expr.ColumnID]scanPath{}}
	return rewrite(root, func(n logical.Node) logical.Node {
		parts{expression: func(e **expr.Expr) { *e = (*e).Replace(pusher.push) }}.visit(n)
		pusher.note(n)
		return n
	})
}

// scanPath is what some fields lead to within a scan's column. With no fields it is that column.
type scanPath struct {
	scan     *logical.Scan
	position int
	fields   []string
}

type pathPusher struct {
	*planner
	// paths holds the columns that are a path of a scan.
	paths map[expr.ColumnID]scanPath
}

// note adds the paths among the columns that a node defines.
func (p *pathPusher) note(n logical.Node) {
	switch n := n.(type) {
	case *logical.Scan:
		for i, position := range n.Positions {
			if p.columns.Fields[n.IDs[i]].Type.Opened().Kind == types.Struct && n.Table.ReadsPaths(position) {
				p.paths[n.IDs[i]] = scanPath{scan: n, position: position}
			}
		}
	case *logical.Project:
		for _, column := range n.Columns {
			if path, found := p.pathOf(column.Expr); found {
				p.paths[column.ID] = path
			}
		}
	}
}

func (p *pathPusher) pathOf(e *expr.Expr) (scanPath, bool) {
	if isColumn(e) {
		path, found := p.paths[e.Column]
		return path, found
	}
	if isOpening(e) {
		return p.pathOf(e.Args[0])
	}

	field, isField := extractedField(e)
	if !isField {
		return scanPath{}, false
	}
	path, found := p.pathOf(e.Args[0])
	path.fields = append(slices.Clip(path.fields), field)
	return path, found
}

// push returns the column that takes the place of e, or nil if e is no field of a scan's column.
func (p *pathPusher) push(e *expr.Expr) *expr.Expr {
	if _, isField := extractedField(e); !isField {
		return nil
	}
	path, found := p.pathOf(e)
	if !found {
		return nil
	}

	scan := path.scan
	for i, position := range scan.Positions {
		column := &scan.Table.Columns[position]
		if column.Parent == path.position && slices.Equal(column.Path, path.fields) && column.Type == e.Type {
			return p.columns.Ref(scan.IDs[i])
		}
	}

	table, position := scan.Table.WithPath(path.position, path.fields, e.Type)
	id := p.columns.Add(table.Columns[position].Name, e.Type)
	p.paths[id] = path

	scan.Table = table
	scan.Positions = append(scan.Positions, position)
	scan.IDs = append(scan.IDs, id)
	// Reading the path checks all that the query takes from the guess.
	scan.Named = slices.DeleteFunc(slices.Clone(scan.Named), func(named int) bool { return named == path.position })
	return p.columns.Ref(id)
}

// isOpening reports whether e is a cast of a nested value that changes only how it is held.
func isOpening(e *expr.Expr) bool {
	if e.Op != expr.Cast || !e.Type.Opened().IsNested() {
		return false
	}
	return e.Args[0].Type.Decoded().From(types.Computed) == e.Type.Decoded().From(types.Computed)
}

// extractedField returns the name of the field that e takes from a struct, as the struct's type spells it.
func extractedField(e *expr.Expr) (string, bool) {
	if !isCall(e, "struct_extract") || !isConst(e.Args[1]) {
		return "", false
	}
	return function.FieldName(e.Args[0].Type, e.Args[1].Value)
}
