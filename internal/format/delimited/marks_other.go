//go:build !amd64 || purego

package delimited

func fastestMarker() marker { return markPortable }
