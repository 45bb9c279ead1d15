//go:build !amd64 || purego

package delimited

func fastestMarker() marker { return markPortable }

func fieldsSIMD([]int64, []uint32, int) int { return 0 }

func unquoteSIMD([]int64, []byte, byte) int { return 0 }

func emptySIMD([]int64) (done int, signs int64) { return 0, 0 }
