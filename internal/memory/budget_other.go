//go:build !linux && !darwin && !windows

package memory

func allowedMemory() int64 { return 0 }
