package logical

import (
	"time"

	"mrsql/catalog"
)

// Optimize compacts the small files of a Delta table.
type Optimize struct{ Table *catalog.Table }

// Vacuum removes the files of a Delta table that no retained version needs.
type Vacuum struct {
	Table *catalog.Table
	// Retain is how long versions are retained, or nil for as long as the table says.
	Retain *time.Duration
	// DryRun only lists the files.
	DryRun bool
}

func (*Optimize) statement() {}
func (*Vacuum) statement()   {}
