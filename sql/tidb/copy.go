package tidb

import (
	"slices"
	"strings"

	"mrsql/catalog/formats"
	"mrsql/internal/fault"
	"mrsql/internal/format/output"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// copyOptionNames are those of COPY itself. Each output declares the others that it takes.
var copyOptionNames = []string{
	"format", "delimiter", "header", "compression", "partition_by", "overwrite", "overwrite_partitions", "append",
}

// copyTo reads what follows COPY: (query) or a table, TO 'path', and options.
func (p *parser) copyTo() *syntax.Copy {
	s := &syntax.Copy{Query: p.tableOrQuery(), Settings: output.Settings{}}
	if p.At("from") {
		p.Failf(p.Pos(), "COPY … FROM is not supported: a file is a table as it is, so SELECT from it")
	}
	p.Expect("to")
	if t := p.Peek(0); t.Kind != token.Param && !p.At("(") && (t.Kind != token.String || t.Value == "") {
		p.Expected("a path in single quotes, a parameter, or an expression in parentheses")
	}
	s.Path = p.primary()
	if p.Accept("with", "(") || p.Accept("(") {
		p.copyOptions(s)
	}
	return s
}

func (p *parser) copyOptions(s *syntax.Copy) {
	given := map[string]bool{}
	start := p.Pos()
	for more := true; more; more = p.Accept(",") {
		at, name := p.Pos(), strings.ToLower(p.Name("an option such as FORMAT"))
		switch name {
		case "delim", "sep":
			name = "delimiter"
		case "null":
			name = "nullstr"
		}
		if given[name] {
			p.Failf(at, "the option %s is given twice", strings.ToUpper(name))
		}
		given[name] = true
		p.Accept("=")
		p.copyOption(s, name, at)
	}
	p.Expect(")")
	if s.Append && (s.Overwrite || s.OverwritePartitions) {
		p.Failf(start, "APPEND keeps the old rows, so it goes without OVERWRITE and OVERWRITE_PARTITIONS")
	}
	if s.OverwritePartitions && (s.Overwrite || s.PartitionBy == nil) {
		p.Failf(start, "OVERWRITE_PARTITIONS goes with PARTITION_BY, and without OVERWRITE")
	}
}

func (p *parser) copyOption(s *syntax.Copy, name string, at token.Pos) {
	switch name {
	case "format":
		s.Format = strings.ToLower(p.optionText())
	case "compression":
		s.Compression = strings.ToLower(p.optionText())
	case "delimiter":
		s.Delimiter = p.optionText()
		if s.Delimiter == `\t` {
			s.Delimiter = "\t"
		}
	case "header":
		s.NoHeader = !p.optionSwitch()
	case "overwrite":
		s.Overwrite = p.optionSwitch()
	case "overwrite_partitions":
		s.OverwritePartitions = p.optionSwitch()
	case "append":
		s.Append = p.optionSwitch()
	case "partition_by":
		s.PartitionBy = p.names()
		if s.PartitionBy == nil {
			s.PartitionBy = []syntax.Name{{At: p.Pos(), Text: p.optionText()}}
		}
	default:
		known := slices.Concat(copyOptionNames, formats.SettingNames())
		if !slices.Contains(known, name) {
			p.Failf(at, "the option %s of COPY is not supported%s", strings.ToUpper(name), fault.Suggest(name, known))
		}
		s.Settings[name] = p.optionSetting()
	}
}

// optionSetting reads the value of an output's own option.
func (p *parser) optionSetting() output.Setting {
	switch t := p.Peek(0); {
	case t.Kind == token.String, t.Value == "0", t.Value == "1":
		return output.Setting{Text: p.Next().Value}
	case p.At(",") || p.At(")"):
		return output.Setting{Bare: true}
	case p.Accept("*"), p.Accept("(", "*", ")"):
		return output.Setting{Text: "*"}
	case p.At("("):
		var columns []string
		for _, name := range p.names() {
			columns = append(columns, name.Text)
		}
		return output.Setting{Columns: columns}
	}
	return output.Setting{Text: p.optionText()}
}

// optionText reads a string or a bare word.
func (p *parser) optionText() string {
	if t := p.Peek(0); t.Kind != token.String && !t.IsName() || t.Value == "" {
		p.Expected("a value")
	}
	return p.Spelling(p.Next())
}

// optionSwitch reads true or false. An option without a value is true.
func (p *parser) optionSwitch() bool {
	if p.At(",") || p.At(")") {
		return true
	}
	isOn, isSwitch := output.ParseSwitch(p.Peek(0).Value)
	if !isSwitch {
		p.Expected("true or false")
		return false
	}
	p.Next()
	return isOn
}
