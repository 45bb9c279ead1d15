package text

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

func store(t *testing.T, s Source, text string) []byte {
	var stored bytes.Buffer
	w, err := s.Store(&stored)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.WriteString(w, text); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stored.Bytes()
}

// readAll also returns the most memory that was reserved.
func readAll(t *testing.T, s Source, stored []byte, budget int64) (text string, peak int64, err error) {
	account, err := memory.NewPool(budget).Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	r, err := s.Text(bytes.NewReader(stored), account)
	if err != nil {
		return "", 0, err
	}

	all, err := io.ReadAll(r)
	r.Close()
	if account.Used() != 0 {
		t.Errorf("%d bytes are still reserved", account.Used())
	}
	return string(all), account.Peak(), err
}

func TestGzipPadding(t *testing.T) {
	source := Source{Name: "t.gz", Compression: Gzip}
	first, second, zeros := store(t, source, "a\n"), store(t, source, "b\n"), make([]byte, 70_000)

	text, _, err := readAll(t, source, slices.Concat(first, second, zeros), memory.MinBudget)
	if text != "a\nb\n" || err != nil {
		t.Errorf("padded members gave %q, %v", text, err)
	}

	for _, rest := range [][]byte{slices.Concat(zeros, second), []byte("garbage, and more of it"), second[:1]} {
		if _, _, err := readAll(t, source, slices.Concat(first, rest), memory.MinBudget); fault.KindOf(err) != fault.Data {
			t.Errorf("%d bytes after a member gave %v", len(rest), err)
		}
	}
}

// zstdFrame has a header that asks for a window of 1 GB. Its text is a block of noise, a gap, and the same block again.
func zstdFrame(gap int) (frame []byte, text string) {
	const blockSize, raw, runLength, compressed = 1 << 10, 0, 1, 2
	block := func(kind, size, last int) {
		fields := last | kind<<1 | size<<3
		frame = append(frame, byte(fields), byte(fields>>8), byte(fields>>16))
	}

	noise := make([]byte, blockSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	frame, _ = (&zstd.Header{WindowSize: 1 << 30}).AppendTo(nil)
	block(raw, blockSize, 0)
	frame = append(frame, noise...)
	for range gap / (128 << 10) {
		block(runLength, 128<<10, 0)
		frame = append(frame, 'x')
	}

	// No literals, and one sequence whose three codes are given as they are: it copies 34 bytes from the frame's start.
	offset := uint32(blockSize + gap + 3)
	offsetCode := byte(0)
	for offset>>offsetCode > 1 {
		offsetCode++
	}
	sequence := []byte{0, 1, 0b01010100, 0, offsetCode, 31}
	for ; offset > 0; offset >>= 8 {
		sequence = append(sequence, byte(offset))
	}
	block(compressed, len(sequence), 1)
	return append(frame, sequence...), string(noise) + strings.Repeat("x", gap) + string(noise[:34])
}

func TestZstdWindowKeepsTheBudget(t *testing.T) {
	source := Source{Name: "t.zst", Compression: Zstd}
	near, nearText := zstdFrame(1 << 20)
	far, farText := zstdFrame(20 << 20)
	skippable := []byte("\x50\x2a\x4d\x18\x02\x00\x00\x00ab")

	text, peak, err := readAll(t, source, slices.Concat(near, skippable, store(t, source, "plain"), near), memory.MinBudget)
	if text != nearText+"plain"+nearText || err != nil || peak != 16<<20 {
		t.Errorf("frames that do not use their window gave %d bytes within %d, and %v", len(text), peak, err)
	}

	_, _, err = readAll(t, source, far, memory.MinBudget)
	if fault.KindOf(err) != fault.Resource || !strings.Contains(err.Error(), "window of 1GB") {
		t.Errorf("a frame that needs more than the budget gave %v", err)
	}

	text, peak, err = readAll(t, source, far, 128<<20)
	if text != farText || err != nil || peak != 32<<20 {
		t.Errorf("a frame that fits gave %d bytes within %d, and %v", len(text), peak, err)
	}

	_, _, err = readAll(t, source, near[:len(near)-2], memory.MinBudget)
	if fault.KindOf(err) != fault.Data {
		t.Errorf("a cut frame gave %v", err)
	}
}

func TestReplacementCharacter(t *testing.T) {
	for _, encoding := range []string{"utf-16le", "utf-16be", "utf-32le", "gb18030"} {
		source := Source{Encoding: encoding}
		want := strings.Repeat("a\ufffd😀\n", 3000)
		if text, _, err := readAll(t, source, store(t, source, want), memory.MinBudget); text != want || err != nil {
			t.Errorf("%s: a text that holds U+FFFD was changed; error %v", encoding, err)
		}
	}

	loneSurrogate := []byte("\xfd\xff\x00\xd8a\x00")
	if text, _, _ := readAll(t, Source{Encoding: "utf-16le"}, loneSurrogate, memory.MinBudget); text != "\ufffd\xff\xbf\xbda" {
		t.Errorf("half a character gave %q", text)
	}
}
