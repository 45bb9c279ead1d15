package logical

// Macro is a named expression or query with parameters, which is bound anew at each call.
type Macro struct {
	// SQL is its parameters and bodies.
	Name, SQL string
	// IsTable is set for a query, which may share its name with a macro that is an expression.
	IsTable bool
	// Trusted macros, those of mrsql.sql, read the paths that they spell out as trusted declarations do.
	Trusted bool
}

// CreateMacro defines a macro for the rest of the connection.
type CreateMacro struct {
	Macro                Macro
	Replace, IfNotExists bool
}

// DropMacro forgets a macro of the connection: the expression of that name if there is one, and else the table.
type DropMacro struct {
	Name                string
	IfExists, OnlyTable bool
}

// SetVariable keeps the one value of a query for the rest of the connection.
type SetVariable struct {
	Name  string
	Query *Query
}

// ResetVariable forgets a variable, if there is one of that name.
type ResetVariable struct {
	Name string
}

func (*CreateMacro) statement()   {}
func (*DropMacro) statement()     {}
func (*SetVariable) statement()   {}
func (*ResetVariable) statement() {}
