//go:build !amd64 || purego

package snappy

func decode(dst, src []byte, _ int, _ Content) error { return decodePortable(dst, src) }
