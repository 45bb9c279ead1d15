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

func TestCodesFollowRowsUntilOneChanges(t *testing.T) {
	entries := vector.New(types.Text.Type())
	for _, text := range []string{"", "a", "longer than sixteen bytes"} {
		entries.AppendValue(types.TextValue(text))
	}
	codes := slices.Repeat([]int32{2, 0, 1}, 200)
	coded, picked := vector.New(entries.Type), vector.New(entries.Type)
	coded.Gather(entries, codes)
	plain, byCodes := make([]uint64, len(codes)), make([]uint64, len(codes))
	vector.Hash(plain, []*vector.Vector{coded})
	copy(coded.MakeCodes(&vector.Dictionary{Values: entries}), codes)
	vector.Hash(byCodes, []*vector.Vector{coded})
	if !slices.Equal(plain, byCodes) {
		t.Error("codes change the hashes")
	}

	for i, change := range []func(){
		func() { picked.SetNull(0) },
		func() { picked.SetText(0, "b") },
		func() { picked.Extend(1) },
		func() { picked.Reset(2) },
	} {
		picked.Gather(coded, []int32{2, 3})
		if picked.Dictionary != coded.Dictionary || !slices.Equal(picked.Codes, []int32{1, 2}) {
			t.Fatalf("gathered the codes %v", picked.Codes)
		}
		change()
		if picked.Dictionary != nil {
			t.Errorf("change %d keeps the codes", i)
		}
	}
}
