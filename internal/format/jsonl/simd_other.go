//go:build !amd64 || purego

package jsonl

func follow(moves []move, data []byte, notes []note, state, at int) (stop, end, count int) {
	return followPortably(moves, data, notes, state, at)
}
