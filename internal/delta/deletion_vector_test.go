package delta

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/storage"
)

func littleEndian(values ...any) (encoded []byte) {
	for _, value := range values {
		encoded, _ = binary.Append(encoded, binary.LittleEndian, value)
	}
	return encoded
}

// everyKindOfBlock has an array, runs and a bitmap, and then an array beyond the 32-bit rows.
func everyKindOfBlock() (encoded []byte, rows []int64) {
	rows = []int64{0, 65535, 65536, 65537, 65538, 65546}
	for row := range int64(blockRows / 2) {
		rows = append(rows, 3*blockRows+2*row)
	}
	rows = append(rows, 1<<32+5)
	return littleEndian(uint32(portableMagic), uint64(2),
		uint32(0), []uint16{cookieWithRuns, 2}, uint8(0b010), []uint16{0, 1, 1, 3, 3, blockRows/2 - 1},
		[]uint16{0, 65535}, []uint16{2, 0, 2, 10, 0}, slices.Repeat([]byte{0b01010101}, blockRows/8),
		uint32(1), []uint32{cookieWithoutRuns, 1}, []uint16{0, 0}, uint32(16), uint16(5)), rows
}

// members returns the rows of a set from one row up to another, asking in stretches that cross its blocks.
func members(set *RowSet, from, to int64) (rows []int64) {
	const stretch = 1001
	for first := from; first < to; first += stretch {
		others := set.AppendOthers(nil, first, stretch)
		for i := range int32(stretch) {
			if _, found := slices.BinarySearch(others, i); !found {
				rows = append(rows, first+int64(i))
			}
		}
	}
	return rows
}

func TestADeletionVectorInAFileIsChecked(t *testing.T) {
	dir := t.TempDir()
	fsys, err := storage.New(storage.Config{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer fsys.Close()

	bitmap, want := everyKindOfBlock()
	stored := binary.BigEndian.AppendUint32([]byte{1}, uint32(len(bitmap)))
	stored = binary.BigEndian.AppendUint32(append(stored, bitmap...), crc32.ChecksumIEEE(bitmap))
	vector := DeletionVector{StorageType: "p", PathOrInlineDV: "v.bin", SizeInBytes: int32(len(bitmap)), Cardinality: int64(len(want))}
	read := func(content []byte) (*RowSet, error) {
		if err := os.WriteFile(filepath.Join(dir, "v.bin"), content, 0o600); err != nil {
			t.Fatal(err)
		}
		return vector.Read(t.Context(), fsys, ".")
	}

	set, err := read(stored)
	if err != nil {
		t.Fatal(err)
	}
	if got := append(members(set, 0, 5*blockRows), members(set, 1<<32-9, 1<<32+9)...); !slices.Equal(got, want) {
		t.Errorf("got %d rows, and want %d", len(got), len(want))
	}

	flipped := slices.Clone(stored)
	flipped[100] ^= 1
	vector.Cardinality++
	for cause, content := range map[string][]byte{"checksum": flipped, "cut short": stored[:len(stored)-1], "the log says": stored} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v; want %q", err, cause)
		}
	}
}

func TestTheDeletionVectorsOfTheProtocolRead(t *testing.T) {
	relative := DeletionVector{StorageType: "u", PathOrInlineDV: "ab^-aqEH.-t@S}K{vb[*k^"}
	if name, err := relative.Locate("t"); name != "t/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin" {
		t.Errorf("got %s, %v", name, err)
	}

	inline := DeletionVector{StorageType: "i", PathOrInlineDV: "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"}
	inline.SizeInBytes, inline.Cardinality = 40, 6
	set, err := inline.Read(t.Context(), nil, "t")
	if err != nil {
		t.Fatal(err)
	}
	if got := members(set, 0, 100); !slices.Equal(got, []int64{3, 4, 7, 11, 18, 29}) {
		t.Errorf("got %v", got)
	}
}

func FuzzRowSet(f *testing.F) {
	bitmap, _ := everyKindOfBlock()
	f.Add(bitmap)
	f.Add(littleEndian(uint32(portableMagic), uint64(1), uint32(0), []uint16{cookieWithRuns, 0}, uint8(1), []uint16{0, 2, 1, 7, 2}))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		set, err := decodeRowSet(encoded)
		if err != nil {
			return
		}
		var count int64
		for _, b := range set.blocks {
			count += int64(blockRows - len(set.AppendOthers(nil, b.first, blockRows)))
		}
		if count != set.count {
			t.Errorf("%d rows are left out, but %d were counted", count, set.count)
		}
	})
}
