package expr

import "mrsql/internal/vector"

// Program evaluates expressions over batches. It keeps its vectors from one batch to the next, so it serves one goroutine.
type Program struct {
	cutter
	root    *scope
	outputs []*node
	results []*vector.Vector
}

// Compile returns a program for batches whose columns are input. Equal parts are computed once.
func Compile(exprs []*Expr, input []ColumnID) (*Program, error) {
	p := &Program{root: newRoot(input), outputs: make([]*node, len(exprs)), results: make([]*vector.Vector, len(exprs))}
	p.cutter = newCutter(p.root.buffers)
	for i, e := range exprs {
		p.outputs[i] = p.root.compile(e)
	}
	if err := p.root.finish(); err != nil {
		return nil, err
	}
	return p, nil
}

// Each cuts b into pieces that fit the budget, and gives use each piece with a vector for each expression.
// They may be the piece's own or borrow its text, and hold until use returns.
func (p *Program) Each(b *vector.Batch, use func(piece *vector.Batch, results []*vector.Vector) error) error {
	for from := 0; ; {
		piece, err := p.next(b, from, p.root.runBatch)
		if err != nil {
			return err
		}
		for i, output := range p.outputs {
			p.results[i] = output.out
		}
		from += piece.Len
		if err := use(piece, p.results); err != nil || from == b.Len {
			return err
		}
	}
}

// Eval returns a vector for each expression. They may be b's own or borrow its text, and hold until the next Eval.
// It refuses results that are too long to hold for all rows at once; Each has no such limit.
func (p *Program) Eval(b *vector.Batch) ([]*vector.Vector, error) {
	var whole *vector.Batch
	err := p.Each(b, func(piece *vector.Batch, results []*vector.Vector) error {
		if piece == b {
			return nil
		}
		computed := &vector.Batch{Len: piece.Len, Columns: results}
		if whole == nil {
			whole = vector.NewBatch(computed.Types())
		}
		if whole.TextSize()+computed.TextSize() > 2*p.budget.value {
			return p.budget.refusal()
		}
		whole.Append(computed, vector.All(piece.Len))
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case whole != nil:
		return whole.Columns, nil
	default:
		return p.results, nil
	}
}
