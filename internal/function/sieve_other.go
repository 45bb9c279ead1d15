//go:build !amd64

package function

import "mrsql/internal/vector"

// sieve may set result to 0 for rows of v that cannot hold part. Without vector instructions that would not pay.
func sieve([]int64, *vector.Vector, string) {}
