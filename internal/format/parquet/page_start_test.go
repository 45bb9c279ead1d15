package parquet

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/snappy"
)

func TestTheStartOfASnappyBlockDecodes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const longestPiece = 400
	plain := []byte("start")
	for len(plain) < 200_000 {
		for range random.IntN(longestPiece) {
			plain = append(plain, byte(random.Uint32()))
		}
		from := random.IntN(len(plain))
		plain = append(plain, plain[from:min(from+random.IntN(longestPiece), len(plain))]...)
	}
	stored := snappy.Encode(nil, plain)

	for _, limit := range []int{1, 100, 5000, 70_000} {
		block, size := cutSnappy(slices.Clone(stored[:limit]), limit)
		got, err := snappy.Decode(nil, block)
		if size > 0 && err != nil || size > limit || size < limit/2-longestPiece || !bytes.Equal(got, plain[:size]) {
			t.Errorf("the first %d bytes gave %d of %d: %v", limit, len(got), size, err)
		}
	}
}
