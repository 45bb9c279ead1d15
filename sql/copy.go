package sql

import (
	"context"
	"strings"

	"mrsql/internal/fault"
	"mrsql/plan/logical"
	"mrsql/sql/bind"
	"mrsql/sql/tidb"
	"mrsql/sql/token"
)

// copyShell is a COPY without its query.
type copyShell struct {
	logical.Copy
	partitionBy []tidb.Name
}

var copyOptions = []string{"format", "delimiter", "header", "compression", "partition_by", "overwrite", "overwrite_partitions"}

// readCopy reads what follows COPY: (query) or a table, TO 'path', and options.
func (s *Statement) readCopy(c *token.Cursor) {
	s.query, s.writes = tidb.ReadTable(c), true
	if c.At("from") {
		c.Failf(c.Pos(), "COPY … FROM is not supported: a file is a table as it is, so SELECT from it")
	}
	c.Expect("to")
	if t := c.Peek(0); t.Kind != token.String || t.Value == "" {
		c.Expected("a path in single quotes")
	}
	shell := copyShell{Copy: logical.Copy{Path: c.Next().Value}}
	if c.Accept("with", "(") || c.Accept("(") {
		shell.readOptions(c)
	}
	s.bind = func(ctx context.Context, env Env) (logical.Statement, error) {
		bound := shell.Copy
		var err error
		if bound.Query, err = bind.Stored(ctx, env, s.query, s.hints, nil); err != nil {
			return nil, err
		}
		return &bound, bind.Partition(&bound, s.query.Source, shell.partitionBy)
	}
}

func (shell *copyShell) readOptions(c *token.Cursor) {
	given := map[string]bool{}
	start := c.Pos()
	for more := true; more; more = c.Accept(",") {
		at, name := c.Pos(), strings.ToLower(c.Name("an option such as FORMAT"))
		if name == "delim" || name == "sep" {
			name = "delimiter"
		}
		if given[name] {
			c.Failf(at, "the option %s is given twice", strings.ToUpper(name))
		}
		given[name] = true
		c.Accept("=")
		shell.readOption(c, name, at)
	}
	c.Expect(")")
	if shell.OverwritePartitions && (shell.Overwrite || shell.partitionBy == nil) {
		c.Failf(start, "OVERWRITE_PARTITIONS goes with PARTITION_BY, and without OVERWRITE")
	}
}

func (shell *copyShell) readOption(c *token.Cursor, name string, at token.Pos) {
	switch name {
	case "format":
		shell.Format = strings.ToLower(readText(c))
	case "compression":
		shell.Compression = strings.ToLower(readText(c))
	case "delimiter":
		if shell.Delimiter = readText(c); shell.Delimiter == `\t` {
			shell.Delimiter = "\t"
		}
	case "header":
		shell.NoHeader = !readSwitch(c)
	case "overwrite":
		shell.Overwrite = readSwitch(c)
	case "overwrite_partitions":
		shell.OverwritePartitions = readSwitch(c)
	case "partition_by":
		if shell.partitionBy = tidb.ReadNames(c); shell.partitionBy == nil {
			shell.partitionBy = []tidb.Name{{At: c.Pos(), Text: readText(c)}}
		}
	default:
		c.Failf(at, "the option %s of COPY is not supported%s", strings.ToUpper(name), fault.Suggest(name, copyOptions))
	}
}

// readText reads a string or a bare word.
func readText(c *token.Cursor) string {
	if t := c.Peek(0); t.Kind != token.String && !t.IsName() || t.Value == "" {
		c.Expected("a value")
	}
	return c.Spelling(c.Next())
}

// readSwitch reads true or false. An option without a value is true.
func readSwitch(c *token.Cursor) bool {
	if c.At(",") || c.At(")") {
		return true
	}
	switch strings.ToLower(c.Peek(0).Value) {
	case "true", "on", "1":
		c.Next()
		return true
	case "false", "off", "0":
		c.Next()
	default:
		c.Expected("true or false")
	}
	return false
}
