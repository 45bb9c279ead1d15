package expr

import (
	"errors"
	"slices"

	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// call compiles a Call or a cast.
func (s *scope) call(e *Expr) *node {
	var kernel function.Kernel
	var err error
	switch {
	case e.Op != Call:
		kernel, err = e.conversion().Kernel()
	case e.Strict() && slices.ContainsFunc(e.Args, (*Expr).isNull):
		return s.compile(NewConst(types.NullValue(e.Type)))
	default:
		kernel, err = function.Compile(e.Name, describeNamed(e.Args, e.ArgNames), e.Type)
	}
	s.fail(err)
	return s.apply(kernel, e, e.Args, e.Strict())
}

// in tests constants with a set, and other items one by one.
func (s *scope) in(e *Expr) *node {
	x, list := e.Args[0], e.Args[1:]
	if !allConstant(list) {
		s.compile(x)
		tests := make([]*Expr, len(list))
		for i, item := range list {
			tests[i] = &Expr{Op: Call, Type: e.Type, Name: "=", Args: []*Expr{x, item}}
		}
		return s.compile(NewOr(tests...))
	}
	values := make([]types.Value, len(list))
	for i, item := range list {
		values[i] = item.Value
	}
	return s.apply(function.In(x.Type, values), e, e.Args[:1], true)
}

// application runs a kernel, and for a strict one looks after the NULLs.
type application struct {
	kernel function.Kernel
	strict bool
	inputs []*node
	args   []*vector.Vector
	// dense is made once the kernel has failed in a batch with NULLs.
	dense *denseRows
	// lookup is nil where codes cannot help.
	lookup *lookup
}

func (s *scope) apply(kernel function.Kernel, e *Expr, args []*Expr, strict bool) *node {
	a := &application{kernel: kernel, strict: strict, inputs: make([]*node, len(args)), args: make([]*vector.Vector, len(args))}
	for i, arg := range args {
		a.inputs[i] = s.compile(arg)
	}
	if strict && (e.Op != Call || !function.IsVolatile(e.Name)) {
		a.lookup = s.newLookup(kernel, args)
	}
	return s.add(e.Type, a.run)
}

// run first gives the kernel the NULL rows too, whose words are 0, because that needs no gathering. Only a kernel that
// then fails is run again, and from then on, without them: no error ever comes from a NULL row.
func (a *application) run(out *vector.Vector, n int) error {
	hasNulls := false
	for i, input := range a.inputs {
		a.args[i] = input.out
		hasNulls = hasNulls || input.out.Nulls != nil
	}
	if a.lookup != nil && a.lookup.run(out, a.args) {
		return nil
	}
	out.Reset(n)
	if !hasNulls || !a.strict {
		return a.kernel(out, a.args)
	}
	if a.dense == nil {
		err := a.kernel(out, a.args)
		if err == nil {
			passNulls(out, a.args)
			return nil
		}
		if errors.Is(err, function.ErrNoRoom) && n > 1 {
			return err
		}
		a.dense = newDenseRows(out.Type, a.args)
	}
	return a.dense.run(a.kernel, out, a.args)
}

// passNulls makes each row NULL that is NULL in an argument.
func passNulls(out *vector.Vector, args []*vector.Vector) {
	nulls := out.MakeNulls()
	words := out.Words[:len(nulls)]
	for _, arg := range args {
		if arg.Nulls == nil {
			continue
		}
		for i, null := range arg.Nulls[:len(nulls)] {
			words[i] &= types.BoolWord(null) - 1
			nulls[i] = types.BoolWord(null)|types.BoolWord(nulls[i]) != 0
		}
	}
	for i := range out.High {
		out.High[i] &= types.BoolWord(nulls[i]) - 1
	}
}

// denseRows runs a kernel on only the rows that have no NULL argument.
type denseRows struct {
	args   []*vector.Vector
	result *vector.Vector
	rows   []int32
}

func newDenseRows(t types.Type, args []*vector.Vector) *denseRows {
	d := &denseRows{result: vector.New(t)}
	for _, arg := range args {
		d.args = append(d.args, vector.New(arg.Type))
	}
	return d
}

func (d *denseRows) run(kernel function.Kernel, out *vector.Vector, args []*vector.Vector) error {
	out.Reset(out.Len())
	passNulls(out, args)
	d.rows = d.rows[:0]
	for i, null := range out.Nulls {
		if !null {
			d.rows = append(d.rows, int32(i))
		}
	}
	for i, arg := range args {
		d.args[i].Gather(arg, d.rows)
	}
	d.result.Reset(len(d.rows))
	d.result.LimitText(out.TextLimit())
	if err := kernel(d.result, d.args); err != nil {
		return err
	}
	return place(out, d.rows, d.result, vector.All(len(d.rows)))
}
