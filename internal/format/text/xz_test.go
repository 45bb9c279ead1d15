package text

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

func storeXz(t testing.TB, config xz.WriterConfig, text string) []byte {
	var stored bytes.Buffer
	w, err := config.NewWriter(&stored)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stored.Bytes()
}

func TestXzCutAnywhereIsAnError(t *testing.T) {
	source := Source{Name: "t.xz", Compression: Xz}
	text := strings.Repeat("1,Oslo\n", 40)
	first := storeXz(t, xz.WriterConfig{DictCap: 4096, BlockSize: 100, CheckSum: xz.SHA256}, text)
	second := storeXz(t, xz.WriterConfig{DictCap: 4096, NoCheckSum: true}, "2")
	stored := slices.Concat(first, make([]byte, xzWord), second)

	whole := map[int]string{len(first): text, len(first) + xzWord: text, len(stored): text + "2"}
	for size := 1; size <= len(stored); size++ {
		got, _, err := readAll(t, source, stored[:size], memory.MinBudget)
		want, isWhole := whole[size]
		if isWhole && (err != nil || got != want) || !isWhole && fault.KindOf(err) != fault.Data {
			t.Errorf("%d of %d bytes gave %d of text, and %v", size, len(stored), len(got), err)
		}
	}
}

func TestXzDictionaryIsChargedAsItGrows(t *testing.T) {
	const dictionary = 1 << 20
	for _, size := range []int{1000, 3 * dictionary} {
		stored := storeXz(t, xz.WriterConfig{DictCap: dictionary}, strings.Repeat("x", size))
		_, peak, err := readAll(t, Source{Compression: Xz}, stored, memory.MinBudget)
		if err != nil || peak != int64(min(size, dictionary)) {
			t.Errorf("%d bytes of text reserved %d, with %v", size, peak, err)
		}
	}

	blocks := &xzBlocks{affordable: dictionary, dictionary: 2 * dictionary}
	if err := blocks.grow(dictionary + 1); !errors.Is(err, errXzDictionary) {
		t.Errorf("a dictionary past the budget gave %v", err)
	}
}

func TestBzip2IsToldFromText(t *testing.T) {
	for head, want := range map[string]string{"BZh91AY&SY": Bzip2, "BZh91A": Bzip2, "BZh9,name\n": "", "BZh": ""} {
		if got := compressionOf(head); got != want {
			t.Errorf("%q is taken for %q", head, got)
		}
	}
}

func FuzzXz(f *testing.F) {
	f.Add(storeXz(f, xz.WriterConfig{DictCap: 4096, BlockSize: 30}, strings.Repeat("1,Oslo\n", 9)))
	f.Add(storeXz(f, xz.WriterConfig{DictCap: 4096, NoCheckSum: true}, "a"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		_, _, err := readAll(t, Source{Name: "t.xz", Compression: Xz}, stored, memory.MinBudget)
		if err != nil && !strings.Contains(err.Error(), "t.xz") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
