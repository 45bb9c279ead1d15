//go:build !linux && !darwin

package storage

import (
	"io/fs"
	"time"
)

// changeTime is unknown: a listing on Windows has only times that a program can set back.
func changeTime(fs.FileInfo) time.Time { return time.Time{} }
