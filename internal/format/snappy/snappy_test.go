package snappy

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/snappy"
)

// randomBlock returns a valid block with elements of every kind. Its literals and copies are mostly at most so long.
func randomBlock(r *rand.Rand, elements, usual int) []byte {
	var body []byte
	size := 0
	for range elements {
		length := 1 + r.IntN(usual)
		offset := 1 + r.IntN(max(min(size, []int{8, 20, 2047, 65535}[r.IntN(4)]), 1))
		if size >= 8 && r.IntN(4) == 0 {
			offset = 8
		}
		switch kind := r.IntN(100); {
		case kind == 0:
			length = 1 + r.IntN(3000)
			body = binary.LittleEndian.AppendUint16(append(body, 61<<2), uint16(length-1))
			body = appendRandom(body, r, length)
		case kind < 40 || size == 0:
			length = min(length, 60)
			body = appendRandom(append(body, byte(length-1)<<2), r, length)
		case kind < 70 && offset < 2048:
			length = min(max(length, 4), 11)
			body = append(body, byte(offset>>8<<5|(length-4)<<2|1), byte(offset))
		case kind < 99:
			body = binary.LittleEndian.AppendUint16(append(body, byte(length-1)<<2|2), uint16(offset))
		default:
			body = binary.LittleEndian.AppendUint32(append(body, byte(length-1)<<2|3), uint32(offset))
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), body...)
}

func appendRandom(dst []byte, r *rand.Rand, n int) []byte {
	for range n {
		dst = append(dst, byte(r.Uint32()))
	}
	return dst
}

// decodeFenced decodes a block between bytes that must stay as they are.
func decodeFenced(t *testing.T, block []byte, size int, content Content) ([]byte, error) {
	t.Helper()
	const fence = 256
	room := bytes.Repeat([]byte{0xa5}, size+2*fence)
	err := Decode(room[fence:][:size], block, content)
	if bytes.Count(room[:fence], []byte{0xa5})+bytes.Count(room[fence+size:], []byte{0xa5}) != 2*fence {
		t.Fatal("it wrote outside its output")
	}
	return room[fence:][:size], err
}

func TestDecodesAsTheLibraryDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 600 {
		block := randomBlock(r, r.IntN(3000), []int{5, 18, 64}[trial%3])
		want, err := snappy.Decode(nil, block)
		if err != nil {
			t.Fatal(err)
		}
		for _, content := range []Content{Bytes, Words} {
			got, err := decodeFenced(t, block, len(want), content)
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("trial %d, words %v: the output differs (%v)", trial, content, err)
			}
		}
	}
}

func TestDamageIsRefusedOrReadAsTheLibraryReadsIt(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	refused := 0
	for trial := range 3000 {
		block := randomBlock(r, 10+r.IntN(600), []int{5, 18, 64}[trial%3])
		size, start := binary.Uvarint(block)
		at := start + r.IntN(len(block)-start)
		block[at] = byte(r.Uint32())
		if trial%10 == 0 {
			block = block[:at]
		}

		got, err := decodeFenced(t, block, int(size), trial%2 == 0)
		if err != nil {
			refused++
			continue
		}
		want, err := snappy.Decode(nil, block)
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("trial %d: it read what the library does not (%v)", trial, err)
		}
	}
	if refused == 0 {
		t.Error("no damage was found")
	}
}

func TestTheStartOfABlockDecodes(t *testing.T) {
	const longestElement = 3003
	block := randomBlock(rand.New(rand.NewPCG(5, 6)), 9000, 18)
	whole, err := snappy.Decode(nil, block)
	if err != nil {
		t.Fatal(err)
	}
	for _, limit := range []int{1, 100, 5000, 70_000} {
		got := DecodeStart(make([]byte, limit), block[:limit])
		if len(got) < limit-longestElement || !bytes.HasPrefix(whole, got) {
			t.Errorf("the first %d bytes gave %d", limit, len(got))
		}
	}
}
