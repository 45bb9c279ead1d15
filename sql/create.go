package sql

import (
	"context"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/bind"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// creation is what all CREATE statements start with.
type creation struct {
	name                 string
	replace, ifNotExists bool
}

func (s *Statement) readCreate(c *token.Cursor) {
	head := creation{replace: c.Accept("or", "replace")}
	if !c.Accept("temp") {
		c.Accept("temporary")
	}
	isView := c.Accept("view")
	if !isView && !c.Accept("table") {
		if c.Peek(0).Kind == token.Word {
			c.Refuse("CREATE " + c.Peek(0).Upper())
		}
		c.Expected("TABLE or VIEW")
	}
	if at := c.Pos(); c.Accept("if", "not", "exists") {
		if head.ifNotExists = true; head.replace {
			c.Failf(at, "OR REPLACE and IF NOT EXISTS contradict each other")
		}
	}
	head.name = readObjectName(c)
	switch {
	case isView:
		s.readView(c, head)
	case c.At("as"), atNameList(c):
		s.readTableAs(c, head)
	default:
		s.readDeclaration(c, head)
	}
}

func readObjectName(c *token.Cursor) string {
	name := c.Name("a name")
	if c.At(".") {
		c.Refuse("a schema")
	}
	return name
}

// atNameList tells (a, b) from a list of columns with their types.
func atNameList(c *token.Cursor) bool {
	return c.At("(") && (c.Peek(2).Key() == "," || c.Peek(2).Key() == ")")
}

func (s *Statement) readView(c *token.Cursor, head creation) {
	view := logical.View{Name: head.name}
	for _, name := range tidb.ReadNames(c) {
		view.Columns = append(view.Columns, name.Text)
	}
	c.Expect("as")
	start := c.Pos()
	if query := tidb.ReadQuery(c); query != nil && query.Params > 0 {
		c.Failf(start, "a parameter in a view is not supported")
	}
	if s.hints != nil {
		c.Failf(start, "a hint in a view is not supported; put it in the query that reads the view")
	}
	view.SQL, s.declaration = c.Since(start), true
	s.always(&logical.CreateView{View: view, Replace: head.replace, IfNotExists: head.ifNotExists})
}

func (s *Statement) readTableAs(c *token.Cursor, head creation) {
	names := tidb.ReadNames(c)
	c.Expect("as")
	s.query = tidb.ReadQuery(c)
	s.bind = func(ctx context.Context, env Env) (logical.Statement, error) {
		query, err := bind.Stored(ctx, env, s.query, s.hints, names)
		return &logical.CreateTableAs{Name: head.name, Query: query, Replace: head.replace, IfNotExists: head.ifNotExists}, err
	}
}

func (s *Statement) readDeclaration(c *token.Cursor, head creation) {
	create := &logical.CreateTable{Replace: head.replace, IfNotExists: head.ifNotExists}
	create.Declaration.Name = head.name
	if !c.At("with") {
		create.Declaration.Columns = readColumns(c)
	}
	if c.Accept("with") {
		create.Declaration.Options = tidb.ReadOptions(c)
	}
	s.declaration = true
	s.always(create)
}

// constraints are the words that start one. Nothing would enforce it, so none is taken.
var constraints = map[string]string{
	"primary": "PRIMARY KEY", "foreign": "FOREIGN KEY", "unique": "UNIQUE", "check": "CHECK", "constraint": "CONSTRAINT",
	"not": "NOT NULL", "default": "DEFAULT", "references": "REFERENCES", "generated": "GENERATED", "collate": "COLLATE",
}

func readColumns(c *token.Cursor) []types.Field {
	var columns []types.Field
	seen := map[string]bool{}
	c.Expect("(")
	for more := true; more; more = c.Accept(",") && !c.At(")") {
		if next := c.Peek(1).Key(); constraints[c.Key()] != "" && (next == "key" || next == "(" || c.At("constraint")) {
			c.Refuse(constraints[c.Key()])
		}
		at, name := c.Pos(), c.Name("a column")
		if seen[strings.ToLower(name)] {
			c.Failf(at, "column %q is declared twice", name)
		}
		if len(columns) == bind.MaxColumns {
			c.Fail(at, fault.New(fault.TooLarge, "the table has more columns than the limit of 16,384"))
		}
		seen[strings.ToLower(name)] = true
		columns = append(columns, types.Field{Name: name, Type: tidb.ReadType(c)})
		if c.Accept("null"); constraints[c.Key()] != "" {
			c.Refuse(constraints[c.Key()])
		}
	}
	c.Expect(")")
	return columns
}

func (s *Statement) readDrop(c *token.Cursor) {
	if !c.Accept("table") && !c.Accept("view") {
		c.Expected("TABLE or VIEW")
	}
	ifExists := c.Accept("if", "exists")
	s.always(&logical.Drop{Name: readObjectName(c), IfExists: ifExists})
}
