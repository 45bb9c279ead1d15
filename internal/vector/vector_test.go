package vector_test

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func TestKeysHashesAndComparisonAgree(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		b := exectest.Rows(t, []types.Type{rapid.SampledFrom(exectest.Types).Draw(t, "type")}, 12)
		v, hashes := b.Columns[0], make([]uint64, b.Len)
		vector.Hash(hashes, b.Columns[:1])
		for i := range b.Len {
			for j := range b.Len {
				byKey := bytes.Compare(v.AppendKey(nil, i, vector.Order{}), v.AppendKey(nil, j, vector.Order{}))
				distinct := vector.MarkDistinct(make([]bool, 1), v, []int32{int32(i)}, v, []int32{int32(j)})
				same := vector.Same(v, i, v, j)
				if same != (byKey == 0) || same == distinct || same != (hashes[i] == hashes[j]) && v.Type.Kind != types.Decimal ||
					!v.IsNull(i) && !v.IsNull(j) && byKey != vector.Compare(v, i, v, j) {
					t.Fatalf("%v and %v: keys %d, same %v, distinct %v", v.Value(i), v.Value(j), byKey, same, distinct)
				}
			}
		}
	})
}

func TestBatchesAndListsReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		b := exectest.Rows(t, exectest.Types, 20)
		decoded := vector.NewBatch(b.Types())
		if rest := decoded.Decode(b.Encode(nil)); len(rest) > 0 || !slices.Equal(exectest.Lines(decoded), exectest.Lines(b)) {
			t.Fatalf("got %q", exectest.Lines(decoded))
		}
		for _, v := range b.Columns {
			var list []byte
			for i := range b.Len {
				list = v.AppendElement(list, i)
			}
			elements := vector.New(v.Type)
			elements.AppendElements(list)
			for i := range b.Len {
				if !vector.Same(v, i, elements, i) {
					t.Fatalf("%v came back as %v", v.Value(i), elements.Value(i))
				}
			}
		}
	})
}
