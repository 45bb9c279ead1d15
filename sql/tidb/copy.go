package tidb

import (
	"strings"

	"mrsql/internal/fault"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

var copyOptionNames = []string{"format", "delimiter", "header", "compression", "partition_by", "overwrite", "overwrite_partitions"}

// copyTo reads what follows COPY: (query) or a table, TO 'path', and options.
func (p *parser) copyTo() *syntax.Copy {
	s := &syntax.Copy{Query: p.tableOrQuery()}
	if p.At("from") {
		p.Failf(p.Pos(), "COPY … FROM is not supported: a file is a table as it is, so SELECT from it")
	}
	p.Expect("to")
	if t := p.Peek(0); t.Kind != token.String || t.Value == "" {
		p.Expected("a path in single quotes")
	}
	s.Path = p.Next().Value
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
		if name == "delim" || name == "sep" {
			name = "delimiter"
		}
		if given[name] {
			p.Failf(at, "the option %s is given twice", strings.ToUpper(name))
		}
		given[name] = true
		p.Accept("=")
		p.copyOption(s, name, at)
	}
	p.Expect(")")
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
	case "partition_by":
		s.PartitionBy = p.names()
		if s.PartitionBy == nil {
			s.PartitionBy = []syntax.Name{{At: p.Pos(), Text: p.optionText()}}
		}
	default:
		p.Failf(at, "the option %s of COPY is not supported%s", strings.ToUpper(name), fault.Suggest(name, copyOptionNames))
	}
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
	switch strings.ToLower(p.Peek(0).Value) {
	case "true", "on", "1":
		p.Next()
		return true
	case "false", "off", "0":
		p.Next()
	default:
		p.Expected("true or false")
	}
	return false
}
