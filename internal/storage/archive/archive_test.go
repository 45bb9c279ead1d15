package archive_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/format/formattest"
	"mrsql/internal/storage"
	"mrsql/internal/storage/archive"
)

const rows = "id,city\n1,Oslo\n2,Lima\n"

// pack returns an archive whose members all have one content.
func pack(t testing.TB, content string, headers ...zip.FileHeader) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, header := range headers {
		member, err := w.CreateHeader(&header)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(member, content); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func mount(t testing.TB, folder *formattest.Folder, packed []byte) *archive.FS {
	if _, err := folder.Put("a.zip", packed); err != nil {
		t.Fatal(err)
	}
	files := archive.New(folder.FS, folder.Memory)
	t.Cleanup(files.Forget)
	return files
}

func read(ctx context.Context, files storage.FS, name string, from int64) (string, error) {
	file, err := files.Open(ctx, name)
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(io.NewSectionReader(file, from, 1<<20))
	return string(content), errors.Join(err, file.Close())
}

func TestNamesStayInside(t *testing.T) {
	packed := pack(t, rows,
		zip.FileHeader{Name: "../up.csv"}, zip.FileHeader{Name: "/root.csv"},
		zip.FileHeader{Name: `dir\k=1\x.csv`}, zip.FileHeader{Name: "M\x81nchen.csv"})
	found, err := storage.Glob(t.Context(), mount(t, formattest.NewFolder(t), packed), "*.zip/**/*.csv")
	var names []string
	for _, info := range found {
		names = append(names, info.Name)
	}
	want := []string{"a.zip/München.csv", "a.zip/dir/k=1/x.csv", "a.zip/root.csv", "a.zip/up.csv"}
	if err != nil || !slices.Equal(names, want) {
		t.Errorf("found %q, with %v", names, err)
	}
}

func TestOtherGlobsStayOutside(t *testing.T) {
	files := mount(t, formattest.NewFolder(t), pack(t, rows, zip.FileHeader{Name: "x.csv"}))
	for _, pattern := range []string{"**/*.csv", "*/x.csv"} {
		if found, err := storage.Glob(t.Context(), files, pattern); err != nil || found != nil {
			t.Errorf("%s found %v, with %v", pattern, found, err)
		}
	}
}

func TestDamageIsNeverAShortResult(t *testing.T) {
	folder := formattest.NewFolder(t)
	for _, method := range []uint16{zip.Store, zip.Deflate} {
		packed := pack(t, rows, zip.FileHeader{Name: "x.csv", Method: method})
		for i := range packed {
			_, err := read(t.Context(), mount(t, folder, packed[:i]), "a.zip/x.csv", 0)
			if fault.KindOf(err) != fault.Data {
				t.Errorf("method %d, cut at %d: %v", method, i, err)
			}

			damaged := slices.Clone(packed)
			damaged[i] ^= 0x16
			files := mount(t, folder, damaged)
			for _, from := range []int64{0, 3} { // in order, and spooled
				got, err := read(t.Context(), files, "a.zip/x.csv", from)
				if err == nil && got != rows[from:] || err != nil && !strings.Contains(err.Error(), "a.zip") {
					t.Errorf("method %d, damaged at %d: %q, with %v", method, i, got, err)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	plain := zip.FileHeader{Name: "x.csv"}
	inner := pack(t, rows, plain)
	outer := pack(t, string(inner), zip.FileHeader{Name: "inner.zip"})
	for want, packed := range map[string][]byte{
		"is encrypted":           pack(t, rows, zip.FileHeader{Name: "x.csv", Flags: 1}),
		`holds "x.csv" twice`:    pack(t, rows, plain, plain),
		"lacks its first member": outer[:bytes.Index(outer, inner)+len(inner)],
		"packed with Deflate64":  packClaim(t, zip.FileHeader{Name: "x.csv", Method: 9}),
		"over 100 times":         packClaim(t, zip.FileHeader{Name: "x.csv", Method: zip.Deflate, UncompressedSize64: 5 << 30}),
	} {
		_, err := read(t.Context(), mount(t, formattest.NewFolder(t), packed), "a.zip/x.csv", 3)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// packClaim returns an archive whose member has a header, and no data.
func packClaim(t *testing.T, header zip.FileHeader) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	_, err := w.CreateRaw(&header)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func FuzzArchive(f *testing.F) {
	f.Add(pack(f, rows, zip.FileHeader{Name: "x.csv"}, zip.FileHeader{Name: "d/y.csv", Method: zip.Deflate}))
	folder := formattest.NewFolder(f)
	f.Fuzz(func(t *testing.T, packed []byte) {
		files := mount(t, folder, packed)
		members, _ := storage.Glob(t.Context(), files, "a.zip/**") // Most inputs are refused.
		for _, member := range members {
			got, err := read(t.Context(), files, member.Name, 0)
			if err == nil && int64(len(got)) != min(member.Size, 1<<20) {
				t.Errorf("%s gave %d of %d bytes", member.Name, len(got), member.Size)
			}
		}
	})
}
