package tidb

import (
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

func (p *parser) create() syntax.Statement {
	head := syntax.Creation{Replace: p.Accept("or", "replace")}
	head.Temp = p.Accept("temp") || p.Accept("temporary")
	isView := p.Accept("view")
	isMacro := !isView && (p.Accept("macro") || p.Accept("function"))
	if !isView && !isMacro && !p.Accept("table") {
		if p.Peek(0).Kind == token.Word {
			p.Refuse("CREATE " + p.Peek(0).Upper())
		}
		p.Expected("TABLE or VIEW, or MACRO")
	}
	if at := p.Pos(); p.Accept("if", "not", "exists") {
		head.IfNotExists = true
		if head.Replace {
			p.Failf(at, "OR REPLACE and IF NOT EXISTS contradict each other")
		}
	}
	head.Name = p.objectName()
	switch {
	case isMacro:
		return p.createMacro(head)
	case isView:
		return p.createView(head)
	case p.At("as"), p.atNameList():
		columns := p.names()
		p.Expect("as")
		return &syntax.CreateTableAs{Creation: head, Columns: columns, Query: p.query()}
	default:
		return p.createTable(head)
	}
}

func (p *parser) objectName() string {
	name := p.Name("a name")
	if p.At(".") {
		p.Refuse("a schema")
	}
	return name
}

// atNameList tells (a, b) from a list of columns with their types.
func (p *parser) atNameList() bool {
	return p.At("(") && (p.Peek(2).Key() == "," || p.Peek(2).Key() == ")")
}

func (p *parser) createView(head syntax.Creation) *syntax.CreateView {
	columns := p.names()
	p.Expect("as")
	start := p.Pos()
	p.query()
	if p.params.exist() {
		p.Failf(start, "a parameter in a view is not supported")
	}
	if p.hints != nil {
		p.Failf(start, "a hint in a view is not supported; put it in the query that reads the view")
	}
	return &syntax.CreateView{Creation: head, Columns: columns, SQL: p.Since(start)}
}

func (p *parser) createTable(head syntax.Creation) *syntax.CreateTable {
	create := &syntax.CreateTable{Creation: head}
	if !p.At("with") {
		create.Columns = p.declaredColumns()
	}
	if p.Accept("with") {
		create.Options = p.options()
	}
	return create
}

// constraints are the words that start one. Nothing would enforce it, so none is taken.
var constraints = map[string]string{
	"primary": "PRIMARY KEY", "foreign": "FOREIGN KEY", "unique": "UNIQUE", "check": "CHECK", "constraint": "CONSTRAINT",
	"not": "NOT NULL", "default": "DEFAULT", "references": "REFERENCES", "generated": "GENERATED", "collate": "COLLATE",
}

func (p *parser) declaredColumns() []types.Field {
	var columns []types.Field
	seen := map[string]bool{}
	p.Expect("(")
	for more := true; more; more = p.Accept(",") && !p.At(")") {
		if next := p.Peek(1).Key(); constraints[p.Key()] != "" && (next == "key" || next == "(" || p.At("constraint")) {
			p.Refuse(constraints[p.Key()])
		}
		at, name := p.Pos(), p.Name("a column")
		if seen[strings.ToLower(name)] {
			p.Failf(at, "column %q is declared twice", name)
		}
		if len(columns) == syntax.MaxColumns {
			p.Fail(at, fault.New(fault.TooLarge, "the table has more columns than the limit of 16,384"))
		}
		seen[strings.ToLower(name)] = true
		columns = append(columns, types.Field{Name: name, Type: syntax.ReadType(p.Cursor)})
		p.Accept("null")
		if constraints[p.Key()] != "" {
			p.Refuse(constraints[p.Key()])
		}
	}
	p.Expect(")")
	return columns
}

func (p *parser) drop() syntax.Statement {
	if p.Accept("macro") || p.Accept("function") {
		return p.dropMacro()
	}
	if !p.Accept("table") && !p.Accept("view") {
		p.Expected("TABLE or VIEW, or MACRO")
	}
	ifExists := p.Accept("if", "exists")
	return &syntax.Drop{Name: p.objectName(), IfExists: ifExists}
}
