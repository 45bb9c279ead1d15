package function

import (
	"golang.org/x/sys/cpu"

	"mrsql/internal/vector"
)

// sieve sets result to 0 for rows of v that cannot hold part, and leaves the others. It looks at the first, the middle
// and the last byte of part in 64 places at once, with no branch that depends on the text.
func sieve(result []int64, v *vector.Vector, part string) {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && part != "" {
		sieveAVX2(result, v.Words[:len(result)], v.Data, part)
	}
}

//go:noescape
func sieveAVX2(result, spans []int64, data []byte, part string)
