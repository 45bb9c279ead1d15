package bind

import (
	"errors"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// ErrCertain is in the chain of an error that no other guess about the files would have avoided.
var ErrCertain = errors.New("the statement is wrong whatever the files hold")

// certain makes an error match ErrCertain, and keeps its words.
type certain struct{ error }

func (certain) Is(target error) bool { return target == ErrCertain }

func certainf(format string, args ...any) error {
	return fault.New(fault.Query, "%w", certain{fault.New(fault.Query, format, args...)})
}

// fail keeps the first error, and returns NULL to stand for the expression that was wanted.
func (b *binder) fail(at token.Pos, err error) *expr.Expr {
	if b.err == nil {
		b.err = b.source.Place(at, err)
	}
	return null
}

// failf fails for a reason that does not depend on the types of columns.
func (b *binder) failf(at token.Pos, format string, args ...any) *expr.Expr {
	if b.err != nil || b.sampledNames {
		return b.mistyped(at, format, args...)
	}
	return b.fail(at, certainf(format, args...))
}

// mistyped fails for a reason that a wrong guess about a column may have caused.
func (b *binder) mistyped(at token.Pos, format string, args ...any) *expr.Expr {
	if b.err != nil {
		return null
	}
	return b.fail(at, fault.New(fault.Query, format, args...))
}

// unhandled fails for a kind of node that the parser makes and the binder has no case for.
func (b *binder) unhandled(node syntax.Node) *expr.Expr {
	return b.fail(node.Pos(), fault.New(fault.Bug, "the binder has no case for %T", node))
}
