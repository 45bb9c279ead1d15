//go:build !amd64 || purego

package snappy

const hasSIMD = false

func (*decoder) decodeSIMD(Content) bool { return true }
