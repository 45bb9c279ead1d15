package expr

import (
	"slices"
	"strings"

	"mrsql/internal/function"
	"mrsql/internal/types"
)

// Format prints e as SQL, for people, with name giving the names of columns.
func (e *Expr) Format(name func(ColumnID) string) string {
	p := printer{name: name}
	p.print(e)
	return p.String()
}

type printer struct {
	strings.Builder
	name func(ColumnID) string
	// depth is the number of lambdas around what is printed.
	depth int
}

// How tightly the forms bind.
const (
	bindsOr = iota
	bindsAnd
	bindsNot
	bindsComparison
	bindsOther
	bindsSum
	bindsProduct
	bindsSign
	bindsWhole
)

func (e *Expr) binds() int {
	switch {
	case e.Op == Or:
		return bindsOr
	case e.Op == And:
		return bindsAnd
	case e.Op == In:
		return bindsComparison
	case e.Op != Call || !function.IsOperator(e.Name):
		return bindsWhole
	case e.Name == "not":
		return bindsNot
	case isComparison(e.Name) || e.Name[0] == 'i' || e.Name == "like":
		return bindsComparison
	case len(e.Args) == 1:
		return bindsSign
	case e.Name == "+" || e.Name == "-":
		return bindsSum
	case e.Name == "*" || e.Name == "/" || e.Name == "//" || e.Name == "%":
		return bindsProduct
	default:
		return bindsOther
	}
}

func (p *printer) print(e *Expr) {
	switch e.Op {
	case Column:
		p.WriteString(p.name(e.Column))
	case Const:
		p.WriteString(literal(e.Value))
	case Cast:
		p.list("CAST(", e.Args, " AS "+e.Type.String()+")")
	case TryCast:
		p.list("TRY_CAST(", e.Args, " AS "+e.Type.String()+")")
	case And:
		p.join(e.Args, " AND ", bindsNot)
	case Or:
		p.join(e.Args, " OR ", bindsNot)
	case Case:
		p.printCase(e.Args)
	case Coalesce:
		p.list("coalesce(", e.Args, ")")
	case Try:
		p.list("TRY(", e.Args, ")")
	case In:
		p.operand(e.Args[0], bindsOther)
		p.list(" IN (", e.Args[1:], ")")
	case Transform, Reduce:
		p.printLambda(e)
	default:
		p.printCall(e)
	}
}

// printLambda prints a Transform as a comprehension. Parameters have primes to tell how deep their lambda lies.
func (p *printer) printLambda(e *Expr) {
	primes := strings.Repeat("'", p.depth)
	names := []string{"x" + primes, "i" + primes, "total" + primes}
	for _, arg := range e.captured() {
		captured := printer{name: p.name, depth: p.depth}
		captured.operand(arg, bindsWhole)
		names = append(names, captured.String())
	}
	inner := func(part *Expr) string {
		body := printer{name: func(id ColumnID) string { return names[id-ElementColumn] }, depth: p.depth + 1}
		body.print(part)
		return body.String()
	}

	parameters := names[0]
	for _, part := range e.Lambda.Parts() {
		if slices.Contains(part.Columns(nil), indexColumn) {
			parameters = names[0] + ", " + names[1]
		}
	}
	if e.Op == Reduce {
		p.list("list_reduce(", e.Args[:1], ", lambda "+names[2]+", "+parameters+": "+inner(e.Lambda.Body))
		if e.Lambda.Seeded {
			p.list(", ", e.Args[1:2], "")
		}
		p.WriteString(")")
		return
	}
	p.list("["+inner(e.Lambda.Body)+" FOR "+parameters+" IN ", e.Args[:1], "")
	if e.Lambda.Where != nil {
		p.WriteString(" IF " + inner(e.Lambda.Where))
	}
	p.WriteString("]")
}

func (p *printer) printCall(e *Expr) {
	operator := strings.ToUpper(e.Name)
	switch binds := e.binds(); {
	case binds == bindsWhole:
		p.list(e.Name+"(", e.Args, ")")
	case binds == bindsNot:
		p.WriteString("NOT ")
		p.operand(e.Args[0], bindsWhole)
	case binds == bindsSign:
		p.WriteString(operator)
		p.operand(e.Args[0], bindsWhole)
	case len(e.Args) == 1:
		p.operand(e.Args[0], bindsOther)
		p.WriteString(" " + operator)
	case binds == bindsOther:
		p.join(e.Args, " "+operator+" ", bindsWhole)
	default:
		p.operand(e.Args[0], max(binds, bindsOther))
		p.WriteString(" " + operator + " ")
		p.join(e.Args[1:], " ESCAPE ", binds+1)
	}
}

func (p *printer) printCase(args []*Expr) {
	p.WriteString("CASE")
	for ; len(args) > 1; args = args[2:] {
		p.list(" WHEN ", args[:1], "")
		p.list(" THEN ", args[1:2], "")
	}
	if !args[0].isNull() {
		p.list(" ELSE ", args, "")
	}
	p.WriteString(" END")
}

// operand prints e, in parentheses unless it binds at least so tightly.
func (p *printer) operand(e *Expr, binds int) {
	if e.binds() >= binds {
		p.print(e)
	} else {
		p.list("(", []*Expr{e}, ")")
	}
}

func (p *printer) join(args []*Expr, separator string, binds int) {
	for i, arg := range args {
		if i > 0 {
			p.WriteString(separator)
		}
		p.operand(arg, binds)
	}
}

func (p *printer) list(before string, args []*Expr, after string) {
	p.WriteString(before)
	p.join(args, ", ", bindsOr)
	p.WriteString(after)
}

func literal(v types.Value) string {
	switch {
	case v.Null || v.Type.IsNumber() || v.Type.Kind == types.Bool || v.Type.Kind == types.List:
		return v.String()
	case v.Type.Kind == types.Text:
		return "'" + strings.ReplaceAll(v.Text, "'", "''") + "'"
	default:
		return v.Type.String() + " '" + v.String() + "'"
	}
}
