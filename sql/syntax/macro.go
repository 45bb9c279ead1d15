package syntax

import (
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// CreateMacro is CREATE MACRO. What follows its name is kept as text, and parsed again where it is called.
type CreateMacro struct {
	Creation
	SQL     string
	IsTable bool
}

// DropMacro is DROP MACRO, or with OnlyTable, DROP MACRO TABLE.
type DropMacro struct {
	Name                string
	IfExists, OnlyTable bool
}

// Macro is the overloads of one name. All are expressions, or all are tables.
type Macro struct {
	Overloads []Overload
	// Height is about how many levels its bodies nest.
	Height int
}

// IsTable reports whether the macro stands in FROM.
func (m *Macro) IsTable() bool { return m.Overloads[0].Table != nil }

// Overload is a list of parameters with its body, which is a Value or a Table.
type Overload struct {
	Parameters []MacroParameter
	// Signature is the parameters as they were written, in their parentheses.
	Signature string
	Value     Expr
	Table     *Query
}

// MacroParameter is one parameter of an Overload. Type and Default may be nil.
type MacroParameter struct {
	Name    string
	Type    *types.Type
	Default Expr
}

// SetVariable is SET VARIABLE. Its Query gives one row of one column.
type SetVariable struct {
	Name  string
	Query *Query
}

// ResetVariable is RESET VARIABLE.
type ResetVariable struct {
	Name string
}

// NamedParam is $name.
type NamedParam struct {
	At token.Pos
	// Name is in lower case.
	Name string
}

// Pos implements Node.
func (n *NamedParam) Pos() token.Pos { return n.At }

func (*NamedParam) expr()         {}
func (*CreateMacro) statement()   {}
func (*DropMacro) statement()     {}
func (*SetVariable) statement()   {}
func (*ResetVariable) statement() {}
