//go:build !amd64 || purego

package wordloop

func gatherSIMD(_, _ []int64, _ []int32) int                           { return 0 }
func gatherCodesSIMD(_, _, _ []int32) int                              { return 0 }
func selectSIMD(_, _ []int32, _ []int64, _, _ int64) (done, count int) { return 0, 0 }
func lessSIMD(_, _, _ []int64) int                                     { return 0 }
func addSIMD(_, _, _ []int64) (done int, overflow int64)               { return 0, 0 }
func subtractSIMD(_, _, _ []int64) (done int, overflow int64)          { return 0, 0 }
func multiplySIMD(_, _, _ []int64) (done int, aBits, bBits int64)      { return 0, 0, 0 }
func boundsSIMD(_ []int64, _, _ *int64) int                            { return 0 }
func sumHighHalvesSIMD([]int64) (done int, sum int64)                  { return 0, 0 }
