package vector

// Dictionary holds the values that the codes of some vectors stand for. The pointer is its identity:
// what was worked out for its entries holds for every vector that has it. So it never changes, and a
// reader that reuses the memory of the values makes a new Dictionary for them.
type Dictionary struct {
	// Values has at least one row, and no NULL. A value may occur twice.
	Values *Vector
}

// Len returns the number of entries.
func (d *Dictionary) Len() int { return d.Values.Len() }

// MakeCodes says that the rows of v are entries of d, and returns Codes, which the caller must all set.
// It is the last step in filling v, since a change drops the codes. What Codes held before is kept if it is long enough.
func (v *Vector) MakeCodes(d *Dictionary) []int32 {
	v.Dictionary, v.Codes = d, Resize(v.Codes, len(v.Words))
	return v.Codes
}

// DropCodes must be called by whoever writes to the Words or Nulls of a gathered or sliced vector.
func (v *Vector) DropCodes() { v.Dictionary = nil }
