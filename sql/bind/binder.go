package bind

import (
	"context"
	"strings"
	"time"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// Env is what a statement is bound against.
type Env struct {
	Catalog *catalog.Catalog
	Views   []logical.View
	// Params are this statement's parameters. A TEXT adapts to its use, as a string literal does.
	Params []types.Value
	// Named holds the values of $name. Its keys, and those of the other maps, are in lower case.
	Named, Variables    map[string]types.Value
	Macros, TableMacros map[string]*logical.Macro
	// Notify, if not nil, is given the notices of doubtful columns that the statement uses, which fail a strict
	// statement. Inform, if not nil, is given the other notices.
	Notify, Inform func(string)
	// Reserve, if not nil, is told from time to time about how many bytes the bound tree has grown to. Its
	// error ends the binding.
	Reserve func(total int64) error
	// Run, if not nil, runs the queries whose rows decide what the statement means.
	Run Runner
}

// maxWork bounds the expressions and columns of one statement. The text's length does not: * stands for
// many columns, and a WITH query that refers outward is bound at each use.
const maxWork = 2_000_000

// maxDepth bounds the binder's recursion. A level that the text shows takes at most two of it.
const maxDepth = 2*syntax.MaxDepth + 2

type binder struct {
	ctx context.Context
	env Env
	site
	parsers Parsers
	macros  map[*logical.Macro]*syntax.Macro
	columns *logical.Columns
	origins map[expr.ColumnID]*origin
	views   map[string]*namedQuery
	hints   []logical.Hint
	// collations holds the columns that have one. It is nil until the statement's first COLLATE.
	collations map[expr.ColumnID]function.Collation
	// now is the one moment that all the statement's uses of the clock see.
	now *expr.Expr
	// appendedTo is the target of an INSERT.
	appendedTo syntax.Table
	// sampledNames is set once a table is read whose columns themselves come from a sample.
	sampledNames bool
	// describingView is set while a view is bound only to list its columns, for which no listing needs rows.
	describingView bool
	// openReads counts the reads of recursive queries that are still being bound.
	openReads   int
	depth, work int
	// reserved is the work that Env.Reserve was last told of.
	reserved int
	err      error
}

func newBinder(ctx context.Context, env Env, tree *syntax.Tree, parsers Parsers) *binder {
	return &binder{
		ctx:     ctx,
		env:     env,
		site:    site{source: tree.Source},
		parsers: parsers,
		macros:  map[*logical.Macro]*syntax.Macro{},
		columns: &logical.Columns{},
		origins: map[expr.ColumnID]*origin{},
		hints:   tree.Hints,
		now:     expr.NewConst(types.Value{Type: types.Timestamp.Type(), Word: time.Now().UnixMicro()}),
	}
}

func (b *binder) finish(r result) (*logical.Query, error) {
	if b.err != nil {
		return nil, b.err
	}
	return &logical.Query{Root: r.root, Output: r.ids, Names: r.names, Columns: b.columns, Hints: b.hints}, nil
}

func (b *binder) notify(notice string) {
	if b.env.Notify != nil && notice != "" {
		b.env.Notify(notice)
	}
}

func (b *binder) inform(notice string) {
	if b.env.Inform != nil && notice != "" {
		b.env.Inform(notice)
	}
}

// enter starts one level of a nesting that the text does not show, such as a view in a view. Unless it
// reports false, leave must follow.
func (b *binder) enter(at token.Pos) bool {
	if b.depth >= maxDepth {
		b.fail(at, syntax.TooDeep())
	}
	if b.err != nil {
		return false
	}
	b.depth++
	return true
}

func (b *binder) leave() { b.depth-- }

// workBytes is about the memory of an expression or a column. Memory is reserved for reserveStep of them at a time.
const workBytes, reserveStep = 160, 4096

// spend counts work against maxWork, and against the memory.
func (b *binder) spend(at token.Pos, n int) {
	b.work += n
	switch {
	case b.err != nil:
	case b.work > maxWork:
		b.fail(at, fault.New(fault.TooLarge,
			"the query is too large: written out, it has more expressions and columns than the limit of 2,000,000"))
	case b.work >= b.reserved+reserveStep && b.env.Reserve != nil:
		b.reserved = b.work
		if err := b.env.Reserve(int64(b.work) * workBytes); err != nil {
			b.fail(at, err)
		}
	}
}

func (b *binder) typeOf(id expr.ColumnID) types.Type { return b.columns.Fields[id].Type }

// fold returns the form in which names are compared.
func fold(name string) string { return strings.ToLower(name) }
