package syntax

import "time"

// Optimize is OPTIMIZE. Its Table is a TableName or Files.
type Optimize struct{ Table Table }

// Vacuum is VACUUM. Its Table is a TableName or Files.
type Vacuum struct {
	Table Table
	// Retain is nil without RETAIN.
	Retain *time.Duration
	DryRun bool
}

func (*Optimize) statement() {}
func (*Vacuum) statement()   {}
