package syntax

import "mrsql/sql/token"

// Sampled is a table with TABLESAMPLE, or all of FROM with USING SAMPLE.
type Sampled struct {
	At    token.Pos
	Table Table
	// Size counts rows, unless Percent is set.
	Size    Expr
	Percent bool
	// Reservoir asks for an exact share of the rows, and not for a chance for each.
	Reservoir bool
	// Seed is nil for a sample that need not be repeatable.
	Seed Expr
}

// Pos implements Node.
func (n *Sampled) Pos() token.Pos { return n.At }

func (*Sampled) table() {}
