//go:build !amd64 || purego

package packed

func unpackGroups[T number]([]T, []byte, uint, int64) int { return 0 }

func joinGroups([]int64, uint, int64) int { return 0 }
