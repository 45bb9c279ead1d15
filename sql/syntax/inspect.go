package syntax

import "mrsql/sql/token"

// FileListings are the table functions that tell about files, and read none of their rows.
var FileListings = []string{"glob", "parquet_metadata", "parquet_schema"}

// ShowTables is SHOW TABLES. Like Describe and Summarize, it is both a Statement and a Term.
type ShowTables struct {
	At token.Pos
}

// Describe is DESCRIBE.
type Describe struct {
	At    token.Pos
	Query *Query
}

// DescribeHistory is DESCRIBE HISTORY.
type DescribeHistory struct {
	At token.Pos
	// Table is a TableName or Files.
	Table Table
}

// Summarize is SUMMARIZE.
type Summarize struct {
	At    token.Pos
	Query *Query
}

// Pos implements Node.
func (n *ShowTables) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Describe) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *DescribeHistory) Pos() token.Pos { return n.At }

// Pos implements Node.
func (n *Summarize) Pos() token.Pos { return n.At }

func (*ShowTables) term()      {}
func (*Describe) term()        {}
func (*DescribeHistory) term() {}
func (*Summarize) term()       {}
