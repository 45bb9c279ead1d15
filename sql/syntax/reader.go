package syntax

import (
	"mrsql/catalog"
	"mrsql/sql/token"
)

// Reader is a table given by its paths.
type Reader struct {
	// Function is catalog.Ref's Reader.
	Function string
	Paths    []Constant
	Options  []Option
}

// Constant is a literal as text, or an expression that needs no row.
type Constant struct {
	Text string
	At   token.Pos
	// IsName is set for a word without single quotes, which may be a macro's parameter.
	IsName bool
	// Value is nil for a literal.
	Value Expr
}

// Option is name = value, where the value may be a list, or a struct with Keys.
type Option struct {
	Name   string
	At     token.Pos
	Keys   []string
	Values []Constant
}

// Ref returns the table as the catalog takes it. All its constants must be literals.
func (r *Reader) Ref(source token.Source) (catalog.Ref, error) {
	paths, err := texts(source, r.Paths)
	if err != nil {
		return catalog.Ref{}, err
	}
	ref := catalog.Ref{Reader: r.Function, Paths: paths}
	for _, o := range r.Options {
		option, err := o.resolve(source)
		if err != nil {
			return catalog.Ref{}, err
		}
		ref.Options = append(ref.Options, option)
	}
	return ref, nil
}

func (o Option) resolve(source token.Source) (catalog.Option, error) {
	values, err := texts(source, o.Values)
	option := catalog.Option{Name: o.Name, Keys: o.Keys, Values: values}
	if err != nil || o.Name != "types" && o.Name != "columns" && o.Name != "dtypes" && o.Name != "column_types" {
		return option, err
	}
	for i, value := range values {
		t, err := ParseType(value)
		if err != nil {
			return option, source.Place(o.Values[i].At, err)
		}
		option.Types = append(option.Types, t)
	}
	return option, nil
}

func texts(source token.Source, literals []Constant) ([]string, error) {
	values := make([]string, len(literals))
	for i, literal := range literals {
		if literal.Value != nil {
			return nil, source.Errorf(literal.At, "a computed path or option is not supported here; write a literal")
		}
		values[i] = literal.Text
	}
	return values, nil
}

// RefOf returns the catalog's name for a TableName or Files.
func RefOf(table Table, source token.Source) (catalog.Ref, error) {
	if files, ok := table.(*Files); ok {
		return files.Reader.Ref(source)
	}
	return catalog.Ref{Name: table.(*TableName).Name}, nil
}
