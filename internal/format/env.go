package format

import (
	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

// Env is what a statement lends to whoever reads files for it.
type Env struct {
	FS     storage.FS
	Memory *memory.Account
	// Threads is the most workers that a stage has.
	Threads int
	// SplitSize is the bytes of input for one map task, or 0 for the format's own choice.
	SplitSize int64
	// Notify gives the user a notice. It is safe for concurrent use, and drops repeats.
	Notify func(notice string)
}
