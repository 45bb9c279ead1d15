package expr

import "mrsql/internal/vector"

// Program evaluates expressions over batches. It keeps its vectors from one batch to the next, so it serves one goroutine.
type Program struct {
	root    *scope
	outputs []*node
	results []*vector.Vector
}

// Compile returns a program for batches whose columns are input. Equal parts are computed once.
func Compile(exprs []*Expr, input []ColumnID) (*Program, error) {
	p := &Program{root: newRoot(input), outputs: make([]*node, len(exprs)), results: make([]*vector.Vector, len(exprs))}
	for i, e := range exprs {
		p.outputs[i] = p.root.compile(e)
	}
	if p.root.err != nil {
		return nil, p.root.err
	}
	return p, nil
}

// Eval returns a vector for each expression. They may be b's own or borrow its text, and hold until the next Eval.
func (p *Program) Eval(b *vector.Batch) ([]*vector.Vector, error) {
	if err := p.root.runBatch(b); err != nil {
		return nil, err
	}
	for i, output := range p.outputs {
		p.results[i] = output.out
	}
	return p.results, nil
}
