//go:build !amd64 || purego

package delimited

func fastestMarker() marker { return markPortable }

func fieldsSIMD([]int64, []uint32, int) int { return 0 }

func unquoteSIMD([]int64, []byte, byte) (done int, found bool) { return 0, false }

func emptySIMD([]int64) (done int, signs int64) { return 0, 0 }
