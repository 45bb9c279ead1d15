package storage

import (
	"fmt"
	"time"
)

// clockGrain is the coarsest step of a file system's times. Two changes within it may leave the same ones.
const clockGrain = 2 * time.Second

// Stamp returns a text that the file will never have again once it changes, or "" if its store cannot
// promise that, as for a pipe or a file that has only just changed.
func (i Info) Stamp(now time.Time) string {
	switch {
	case i.Stream || i.Version == "":
		return ""
	case i.Tagged:
		return fmt.Sprintf("%s-%x", i.Version, i.Size)
	case i.Changed.IsZero() || now.Sub(i.Changed) < clockGrain:
		return ""
	}
	return fmt.Sprintf("%s-%x-%x", i.Version, i.Size, i.Changed.UnixNano())
}
