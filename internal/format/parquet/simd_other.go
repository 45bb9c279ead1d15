//go:build !amd64 || purego

package parquet

func widenSIMD([]int64, []int32) int { return 0 }

func countWithinSIMD([]int64, int64) int { return 0 }

func pickCodesSIMD(_, _ []int32) int { return 0 }
