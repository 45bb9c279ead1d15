package shuffle

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"mrsql/internal/memory"
)

func TestDistinctKeepsOneOfEachWhateverTheHashes(t *testing.T) {
	const valueAt = sizeBytes + hashBytes
	account, err := memory.NewPool(memory.MinBudget).Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range []struct{ rows, values, hashes uint64 }{{0, 1, 1}, {1, 1, 1}, {9000, 1, 1}, {9000, 300, 7}, {30000, 20000, 9000}} {
		s := &Shuffle{env: Env{Memory: account}, partitions: make([]partition, 1)}
		var want, got []uint64
		for range size.rows {
			value := random.Uint64N(size.values)
			r := le.AppendUint32(nil, valueAt+8)
			r = binary.BigEndian.AppendUint64(r, value%size.hashes*0x9e3779b97f4a7c15)
			s.partitions[0].pages.Add(account, le.AppendUint64(r, value))
			want = append(want, value)
		}

		d := s.NewDistinct()
		d.Start(0)
		err := Drain(d, func(records []Record) error {
			for _, r := range records {
				got = append(got, le.Uint64(r[valueAt:]))
			}
			return nil
		})
		d.Close()
		s.partitions[0].pages.Free(account)

		slices.Sort(want)
		slices.Sort(got)
		want = slices.Compact(want)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v: got %d values and error %v, want %d", size, len(got), err, len(want))
		}
	}
}
