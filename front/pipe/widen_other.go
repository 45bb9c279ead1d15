//go:build !linux

package pipe

import "os"

// widen does nothing where a pipe's buffer has a fixed size.
func widen(*os.File) {}
