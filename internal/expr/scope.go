package expr

import (
	"encoding/binary"
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// node is a compiled expression. out has its value for the rows of its scope, once the scope has run.
type node struct {
	out *vector.Vector
}

// scope is the nodes that are computed for one set of rows.
type scope struct {
	*compiler
	parent *scope
	nodes  map[identity]*node
	level  *level
	// taken is how many of the level's buffers of each type this scope uses.
	taken map[types.Type]int
	// steps fill the nodes for n rows, arguments before their users.
	steps []func(n int) error
	// rows are the rows of the parent that this scope runs for, and n is their number.
	rows []int32
	n    int
}

// identity is the same for expressions that always have the same value.
type identity int32

// compiler is what the scopes of one program share.
type compiler struct {
	*buffers
	input   []ColumnID
	batch   *vector.Batch
	byShape map[shape]identity
	byExpr  map[*Expr]identity
	last    identity
	// err is the first error of compiling.
	err error
}

func newRoot(input []ColumnID) *scope {
	c := &compiler{buffers: &buffers{}, input: input, byShape: map[shape]identity{}, byExpr: map[*Expr]identity{}}
	return &scope{compiler: c, level: newLevel(), nodes: map[identity]*node{}}
}

func (s *scope) child() *scope {
	if s.level.inner == nil {
		s.level.inner = newLevel()
	}
	return &scope{compiler: s.compiler, parent: s, level: s.level.inner, nodes: map[identity]*node{}, taken: map[types.Type]int{}}
}

func (c *compiler) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// finish frees what only compiling needs, and returns its first error.
func (c *compiler) finish() error {
	c.byShape, c.byExpr = nil, nil
	return c.err
}

func (c *compiler) identify(e *Expr) identity {
	if id, ok := c.byExpr[e]; ok {
		return id
	}
	var args []byte
	for _, arg := range e.operands() {
		args = binary.LittleEndian.AppendUint32(args, uint32(c.identify(arg)))
	}
	s := e.shape()
	s.args = string(args)
	id, ok := c.byShape[s]
	if !ok || e.Op == Call && function.IsVolatile(e.Name) {
		c.last++
		id, c.byShape[s] = c.last, c.last
	}
	c.byExpr[e] = id
	return id
}

// has reports whether the value of e is at hand in s or around it, so that it need not be computed.
func (s *scope) has(e *Expr) bool {
	if e.Op == Column {
		return true
	}
	for id := s.identify(e); s != nil; s = s.parent {
		if s.nodes[id] != nil {
			return true
		}
	}
	return false
}

// compile returns the node of e, adding the steps that it needs.
func (s *scope) compile(e *Expr) *node {
	id := s.identify(e)
	if known := s.nodes[id]; known != nil {
		return known
	}
	var made *node
	switch {
	case e.Op == Const:
		made = s.constant(e)
	case s.parent != nil && s.parent.has(e):
		made = s.gathered(e)
	case e.Op == Column:
		made = s.column(e)
	case e.Op == And || e.Op == Or:
		made = s.logical(e)
	case e.Op == Case:
		made = s.choice(e)
	case e.Op == Coalesce:
		made = s.coalesce(e)
	case e.Op == Try:
		made = s.try(e)
	case e.Op == In:
		made = s.in(e)
	case e.Op == Transform:
		made = s.transform(e)
	case e.Op == Reduce:
		made = s.reduce(e)
	default:
		made = s.call(e)
	}
	s.nodes[id] = made
	return made
}

// add returns a node whose vector step fills.
func (s *scope) add(t types.Type, step func(out *vector.Vector, n int) error) *node {
	return s.addInto(s.sharedBuffer(t), step)
}

func (s *scope) addInto(out *buffer, step func(out *vector.Vector, n int) error) *node {
	s.steps = append(s.steps, func(n int) error {
		s.allow(out)
		if err := step(&out.Vector, n); err != nil {
			return err
		}
		return s.count(out)
	})
	return &node{out: &out.Vector}
}

func (s *scope) column(e *Expr) *node {
	made, at := &node{}, slices.Index(s.input, e.Column)
	if at < 0 {
		s.fail(fault.New(fault.Bug, "internal error: column #%d is not among the input %v", e.Column, s.input))
	}
	s.steps = append(s.steps, func(int) error {
		made.out = s.batch.Columns[at]
		return nil
	})
	return made
}

// manyBuffers is the size of program past which a branch's constant is filled anew each time, in a shared buffer.
const manyBuffers = 32

// constant fills its vector only for a batch that is longer than any before.
func (s *scope) constant(e *Expr) *node {
	if s.parent != nil && len(s.all) > manyBuffers {
		return s.add(e.Type, func(out *vector.Vector, n int) error {
			out.Fill(e.Value, n)
			return nil
		})
	}
	own := s.newBuffer(e.Type)
	return s.addInto(own, func(out *vector.Vector, n int) error {
		if n > own.filled || own.filled == 0 {
			out.Fill(e.Value, n)
			own.filled = n
		}
		out.Words = out.Words[:n]
		if out.High != nil {
			out.High = out.High[:n]
		}
		if out.Nulls != nil {
			out.Nulls = out.Nulls[:n]
		}
		return nil
	})
}

func (s *scope) gathered(e *Expr) *node {
	made, from, own := &node{}, s.parent.compile(e), s.sharedBuffer(e.Type)
	s.steps = append(s.steps, func(n int) error {
		if n == s.parent.n {
			made.out = from.out
			return nil
		}
		own.Gather(from.out, s.rows)
		made.out = &own.Vector
		return s.count(own)
	})
	return made
}

func (s *scope) runBatch(b *vector.Batch) error {
	s.batch = b
	return s.run(b.Len)
}

func (s *scope) run(n int) error {
	s.n = n
	for _, step := range s.steps {
		if err := step(n); err != nil {
			return err
		}
	}
	return nil
}

// branch is an expression that is evaluated for only some rows of a scope.
type branch struct {
	node *node
	// scope is nil where the value is at hand for all rows.
	scope *scope
	// constant is set instead of node for a value that is the same in all rows.
	constant *vector.Vector
}

// branch compiles e. If always is set, every row will need it, so later expressions can share its parts.
func (s *scope) branch(e *Expr, always bool) branch {
	if always || e.Op == Const || s.has(e) {
		return branch{node: s.compile(e)}
	}
	inner := s.child()
	value := inner.compile(e)
	// Only compiling needs these, and a CASE may have thousands of scopes.
	inner.nodes, inner.taken = nil, nil
	return branch{node: value, scope: inner}
}

// constantBranch keeps one row of a constant, which stands for all.
func constantBranch(e *Expr) branch {
	v := vector.New(e.Type)
	v.Fill(e.Value, 1)
	return branch{constant: v}
}

// firstRow selects row 0 for each row of a batch.
var firstRow [vector.BatchRows]int32

// eval returns a vector whose row at[i] is the value for rows[i].
func (b branch) eval(rows []int32) (v *vector.Vector, at []int32, err error) {
	if b.constant != nil {
		return b.constant, firstRow[:len(rows)], nil
	}
	if b.scope == nil {
		return b.node.out, rows, nil
	}
	b.scope.rows = rows
	err = b.scope.run(len(rows))
	return b.node.out, vector.All(len(rows)), err
}
