package bind

import (
	"context"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// Parsers parse the definitions that are kept as text.
type Parsers struct {
	View  func(token.Source) (*syntax.Query, error)
	Macro func(token.Source) (*syntax.Macro, error)
	Spark func(token.Source) (syntax.Expr, error)
}

// Statement binds a statement.
func Statement(ctx context.Context, env Env, tree *syntax.Tree, parsers Parsers) (logical.Statement, error) {
	bound, err := newBinder(ctx, env, tree, parsers).statement(tree.Root)
	if err != nil {
		return nil, err
	}
	return bound, nil
}

func (b *binder) statement(node syntax.Statement) (logical.Statement, error) {
	switch node := node.(type) {
	case *syntax.Query:
		return b.finish(b.wholeQuery(node))
	case *syntax.Explain:
		explained, err := b.statement(node.Statement)
		return &logical.Explain{Statement: explained, Analyze: node.Analyze}, err
	case *syntax.Copy:
		return b.copyTo(node)
	case *syntax.Insert:
		return b.insert(node)
	case *syntax.Update:
		return b.update(node)
	case *syntax.Delete:
		return b.deleteFrom(node)
	case *syntax.Merge:
		return b.merge(node)
	case *syntax.Optimize:
		return b.optimize(node)
	case *syntax.Vacuum:
		return b.vacuum(node)
	case *syntax.CreateTable:
		declaration := catalog.Declaration{Name: node.Name, Columns: node.Columns, Options: node.Options, Temp: node.Temp}
		return &logical.CreateTable{Declaration: declaration, Replace: node.Replace, IfNotExists: node.IfNotExists}, nil
	case *syntax.CreateTableAs:
		query, err := b.storedQuery(node.Query, node.Columns)
		return &logical.CreateTableAs{Name: node.Name, Query: query, Replace: node.Replace, IfNotExists: node.IfNotExists}, err
	case *syntax.CreateView:
		return createView(node), nil
	case *syntax.CreateMacro:
		macro := logical.Macro{Name: node.Name, SQL: node.SQL, IsTable: node.IsTable}
		return &logical.CreateMacro{Macro: macro, Replace: node.Replace, IfNotExists: node.IfNotExists}, nil
	case *syntax.DropMacro:
		return &logical.DropMacro{Name: node.Name, IfExists: node.IfExists, OnlyTable: node.OnlyTable}, nil
	case *syntax.SetVariable:
		query, err := b.finish(b.wholeQuery(node.Query))
		if err == nil && len(query.Output) != 1 {
			err = certainf("a variable holds one value, and this gives %d columns", len(query.Output))
		}
		return &logical.SetVariable{Name: node.Name, Query: query}, err
	case *syntax.ResetVariable:
		return &logical.ResetVariable{Name: node.Name}, nil
	case *syntax.Drop:
		return &logical.Drop{Name: node.Name, IfExists: node.IfExists}, nil
	case *syntax.ShowTables, *syntax.Describe, *syntax.DescribeHistory, *syntax.Summarize:
		b.hints = nil
		return b.finish(b.term(node.(syntax.Term), nil, nil))
	default:
		return nil, fault.New(fault.Bug, "the binder has no case for %T", node)
	}
}

// wholeQuery binds a query of which every column is used.
func (b *binder) wholeQuery(node *syntax.Query) result {
	r := b.query(node, nil)
	b.mentionAll(r.ids)
	return r
}

// storedQuery binds a query whose result is kept as a table, and so needs distinct names.
func (b *binder) storedQuery(node *syntax.Query, names []syntax.Name) (*logical.Query, error) {
	r := b.wholeQuery(node)
	r.names = b.rename(r.names, names)
	return b.finish(r)
}

func createView(node *syntax.CreateView) *logical.CreateView {
	view := logical.View{Name: node.Name, SQL: node.SQL}
	for _, name := range node.Columns {
		view.Columns = append(view.Columns, name.Text)
	}
	return &logical.CreateView{View: view, Replace: node.Replace, IfNotExists: node.IfNotExists}
}
