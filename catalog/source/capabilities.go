package source

import (
	"context"
	"io"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/output"
	"mrsql/internal/types"
)

// Checker is a Reader whose options can contradict each other.
type Checker interface {
	// Check is called once all are set. allDeclared says that the user has listed all of the table's columns.
	Check(allDeclared bool) error
}

// ErrAllDeclared returns the error for an option that renames or retypes columns which are all declared.
func ErrAllDeclared() error {
	return fault.New(fault.Query, "options names and types cannot be used where all columns are declared")
}

// Skipper is a Reader whose options can leave nothing of a file.
type Skipper interface {
	// Skipped names what they leave out, or returns "" if that is nothing.
	Skipped() string
}

// Describer is a Reader that has options to show in DESCRIBE.
type Describer interface {
	// Describe returns the options that were given, and then those that were found out and hold for all
	// of the request's files. Of two with one name the first counts.
	Describe(request *Request) Arguments
}

// Imitator is a Reader whose files are written in many ways.
type Imitator interface {
	// Imitate returns the options, but for the Format, of a new file that is written as the request's one is,
	// if it has one, and that the Reader reads rightly.
	Imitate(ctx context.Context, env format.Env, request *Request) (output.Options, error)
}

// ErrInimitable is the error for adding a file to a table that has an option under which it would be misread.
func ErrInimitable(option string) error {
	return fault.New(fault.Query, "the table is read with the option %s, which a new file would not suit; "+
		"COPY it to a new folder, and add to that", option)
}

// Rejecter is a Reader that can keep the rows that it drops in a file.
type Rejecter interface {
	// RejectsFile returns that file's name, or "".
	RejectsFile() string
}

// Replayer is a Reader whose scans put entries into a ShardReport.
type Replayer interface {
	// Replay gives the notices and writes the rejects that one scan of the named files would.
	Replay(ctx context.Context, env format.Env, files []string, entries []delimited.Entry) error
}

// Rewriter is a Reader whose files UPDATE, DELETE and MERGE can change.
type Rewriter interface {
	// Rewrite returns a writer that takes the rows that delimited.NewRewriter does, for the request's one file, and
	// writes the whole new file to w. The request's Positions are the columns that get values, of the valueTypes.
	Rewrite(
		ctx context.Context, env format.Env, request *Request, valueTypes []types.Type, changes []delimited.Change, w io.Writer,
	) (format.Writer, error)
}

// Appender is a Reader whose files INSERT can add to.
type Appender interface {
	// Append is Rewrite for a writer that takes only the values of new rows.
	Append(ctx context.Context, env format.Env, request *Request, valueTypes []types.Type, w io.Writer) (format.Writer, error)
	// Start returns the layout in which an empty file takes rows of these fields.
	Start(ctx context.Context, in *Inspection, fields []types.Field) (Layout, error)
}
