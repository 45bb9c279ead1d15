package tidb

import (
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// ParseMacro parses the text that a CREATE MACRO has kept.
func ParseMacro(source token.Source) (*syntax.Macro, error) {
	p := &parser{Cursor: token.NewCursor(source, token.Lex(source))}
	macro := p.macro()
	if p.Err() != nil {
		return nil, p.Err()
	}
	return macro, nil
}

func (p *parser) createMacro(head syntax.Creation) *syntax.CreateMacro {
	start := p.Pos()
	macro := p.macro()
	switch {
	case p.Err() != nil:
	case p.params.exist():
		p.Failf(start, "a parameter such as ? or $name in a macro is not supported; pass it as an argument")
	case p.hints != nil:
		p.Failf(start, "a hint in a macro is not supported; put it in the query that calls the macro")
	case macro.IsTable() && catalog.ReaderNamed(head.Name) != "":
		p.Failf(start, "%s is a reader, whose name a macro cannot take", head.Name)
	}
	return &syntax.CreateMacro{Creation: head, SQL: p.Since(start), IsTable: macro.IsTable()}
}

func (p *parser) macro() *syntax.Macro {
	macro := &syntax.Macro{}
	signatures := map[string]bool{}
	for more := true; more; more = p.Accept(",") {
		at := p.Pos()
		overload := p.overload()
		macro.Overloads = append(macro.Overloads, overload)
		if macro.IsTable() != (overload.Table != nil) {
			p.Failf(at, "the overloads of a macro are all expressions, or all tables")
		}

		signature := parameterTypes(overload)
		if signatures[signature] {
			p.Failf(at, "two overloads of this macro take the same number and types of parameters")
		}
		signatures[signature] = true
	}
	macro.Height = p.deepest
	return macro
}

func parameterTypes(overload syntax.Overload) string {
	var spelled strings.Builder
	for _, parameter := range overload.Parameters {
		if parameter.Type != nil {
			spelled.WriteString(parameter.Type.String())
		}
		spelled.WriteString(";")
	}
	return spelled.String()
}

func (p *parser) overload() syntax.Overload {
	var overload syntax.Overload
	start := p.Pos()
	p.parenthesized(func() {
		for more := !p.At(")"); more; more = p.Accept(",") {
			overload.Parameters = append(overload.Parameters, p.macroParameter(overload.Parameters))
		}
	})
	overload.Signature = p.Since(start)

	p.Expect("as")
	if p.Accept("table") {
		overload.Table = p.query()
	} else {
		overload.Value = p.expression()
	}
	return overload
}

// maxMacroParameters keeps the searches among a macro's parameters short.
const maxMacroParameters = 256

func (p *parser) macroParameter(earlier []syntax.MacroParameter) syntax.MacroParameter {
	p.Charge(nodeBytes)
	at := p.Pos()
	parameter := syntax.MacroParameter{Name: p.Name("a parameter")}
	if p.Peek(0).IsName() {
		declared := syntax.ReadType(p.Cursor)
		parameter.Type = &declared
	}
	if p.Accept(":=") || p.Accept("=>") {
		parameter.Default = p.expression()
	}

	switch {
	case len(earlier) == maxMacroParameters:
		p.Failf(at, "a macro has at most %d parameters", maxMacroParameters)
	case slices.ContainsFunc(earlier, func(e syntax.MacroParameter) bool { return strings.EqualFold(e.Name, parameter.Name) }):
		p.Failf(at, "the macro has two parameters named %q", parameter.Name)
	case parameter.Default == nil && len(earlier) > 0 && earlier[len(earlier)-1].Default != nil:
		p.Failf(at, "parameter %q needs a default, as the one before it has one", parameter.Name)
	}
	return parameter
}

func (p *parser) dropMacro() *syntax.DropMacro {
	onlyTable := p.Peek(1).IsName() && p.Accept("table")
	ifExists := p.Accept("if", "exists")
	return &syntax.DropMacro{Name: p.objectName(), IfExists: ifExists, OnlyTable: onlyTable}
}

// setVariable reads name = value, with the value as a select of its own.
func (p *parser) setVariable() *syntax.SetVariable {
	name := p.Name("the name of a variable")
	if !p.Accept("to") {
		p.Expect("=")
	}
	p.Charge(selectBytes)
	at := p.Pos()
	item := &syntax.Selected{Value: p.expression(), Name: syntax.Name{Text: name, At: at}}
	return &syntax.SetVariable{Name: name, Query: syntax.QueryOf(&syntax.Select{At: at, Items: []syntax.Item{item}})}
}
