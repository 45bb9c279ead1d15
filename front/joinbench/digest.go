package joinbench

import (
	"math"
	"sync"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// digest is a result reduced to what does not depend on the order of its rows. It is a write.Draft.
// Doubles are added up and not hashed, as their last digits depend on the order of an aggregate's rows.
type digest struct {
	mu     sync.Mutex
	rows   int
	hash   uint64
	hashes []uint64
	// sums and sizes add up each DOUBLE column's finite values, and their magnitudes.
	sums, sizes []float64
}

func newDigest(fields []types.Field) *digest {
	return &digest{sums: make([]float64, len(fields)), sizes: make([]float64, len(fields))}
}

func (d *digest) Encode(dst []byte, b *vector.Batch) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var exact []*vector.Vector
	for c, v := range b.Columns {
		if v.Type.Kind != types.Double {
			exact = append(exact, v)
			continue
		}
		for _, f := range v.Floats() {
			if size := math.Abs(f); size <= math.MaxFloat64 {
				d.sums[c] += f
				d.sizes[c] += size
			}
		}
	}
	d.hashes = vector.Resize(d.hashes, b.Len)
	vector.Hash(d.hashes, exact)
	for _, hash := range d.hashes {
		d.hash += hash
	}
	d.rows += b.Len
	return dst, nil
}

func (*digest) Write([]byte) error { return nil }
func (*digest) Close() error       { return nil }
func (*digest) Discard()           {}

func (d *digest) agrees(other *digest) bool {
	const tolerance = 1e-9
	for c, sum := range d.sums {
		if math.Abs(sum-other.sums[c]) > tolerance*d.sizes[c] {
			return false
		}
	}
	return d.rows == other.rows && d.hash == other.hash
}
