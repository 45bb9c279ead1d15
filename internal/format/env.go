package format

import (
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

// Env is what a statement lends to whoever reads files for it.
type Env struct {
	FS     storage.FS
	Memory *memory.Account
	// Threads is the most workers that a stage has.
	Threads int
	// SplitSize is the bytes of input for one map task, or 0 for the format's own choice.
	SplitSize int64
	// Limited is set for a scan that a LIMIT may end early.
	Limited bool
	// Notify gives the user a notice of a skipped row, a missing column or a doubtful reading, which fails a
	// strict statement. Inform gives any other notice. Both are safe for concurrent use, and drop repeats.
	Notify, Inform func(notice string)
	// Objection is nil unless the statement is strict. It returns the error that Notify's first notice has become, or nil.
	Objection func() error
}

// MayPublish returns the error, if there is one, that must keep a strict statement from showing or committing anything.
func (e Env) MayPublish() error {
	if e.Objection == nil {
		return nil
	}
	return e.Objection()
}

// Window returns what fetches the spans of a scan's remote files ahead of its workers; see remote.Plan.
func (e Env) Window(files []storage.Info, spans func(int, storage.File) ([]remote.Span, error)) *remote.Window {
	plan := remote.Plan{Files: files, Spans: spans}
	if e.Limited {
		plan.Patience = 2 * max(e.Threads, 1) // every worker reads a split or two before the first rows are counted
	}
	return remote.NewWindow(e.FS, e.Memory, plan)
}

// Quiet returns the environment for a reading that the user is not to hear of.
func (e Env) Quiet() Env {
	ignore := func(string) {}
	e.Notify, e.Inform = ignore, ignore
	return e
}
