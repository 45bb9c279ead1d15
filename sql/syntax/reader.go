package syntax

import (
	"mrsql/catalog"
	"mrsql/internal/types"
	"mrsql/sql/token"
)

// Reader is a table given by its paths.
type Reader struct {
	// Function is catalog.Ref's Reader.
	Function string
	Paths    []Constant
	Options  []Option
}

// Constant is a literal as text, or a parameter.
type Constant struct {
	Text string
	At   token.Pos
	// Param counts from 1; it is 0 for a constant.
	Param int
}

// Option is name = value, where the value may be a list, or a struct with Keys.
type Option struct {
	Name   string
	At     token.Pos
	Keys   []string
	Values []Constant
}

// Ref returns the table as the catalog takes it, with the statement's parameters filled in.
func (r *Reader) Ref(source token.Source, params []types.Value) (catalog.Ref, error) {
	paths, err := texts(source, r.Paths, params)
	if err != nil {
		return catalog.Ref{}, err
	}
	ref := catalog.Ref{Reader: r.Function, Paths: paths}
	for _, o := range r.Options {
		option, err := o.resolve(source, params)
		if err != nil {
			return catalog.Ref{}, err
		}
		ref.Options = append(ref.Options, option)
	}
	return ref, nil
}

func (o Option) resolve(source token.Source, params []types.Value) (catalog.Option, error) {
	values, err := texts(source, o.Values, params)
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

func texts(source token.Source, literals []Constant, params []types.Value) ([]string, error) {
	values := make([]string, len(literals))
	for i, literal := range literals {
		switch {
		case literal.Param == 0:
			values[i] = literal.Text
		case literal.Param > len(params) || params[literal.Param-1].Null:
			return nil, source.Errorf(literal.At, "parameter %d has no value", literal.Param)
		default:
			values[i] = params[literal.Param-1].String()
		}
	}
	return values, nil
}

// RefOf returns the catalog's name for a TableName or Files.
func RefOf(table Table, source token.Source, params []types.Value) (catalog.Ref, error) {
	if files, ok := table.(*Files); ok {
		return files.Reader.Ref(source, params)
	}
	return catalog.Ref{Name: table.(*TableName).Name}, nil
}
