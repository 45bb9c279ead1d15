package text

import (
	"path"
	"strings"

	"mrsql/internal/storage"
)

// The compressions.
const (
	Gzip  = "gzip"
	Zstd  = "zstd"
	Bzip2 = "bzip2"
	Xz    = "xz"
)

// signatureSize is how many bytes tell a compression.
const signatureSize = 10

var compressionExtensions = map[string]string{".gz": Gzip, ".gzip": Gzip, ".zst": Zstd, ".zstd": Zstd, ".bz2": Bzip2, ".xz": Xz}

// CompressionNamed returns the compression that a file's name promises, or "". Its bytes decide how it is read.
func CompressionNamed(name string) string {
	return compressionExtensions[strings.ToLower(storage.Ext(name))]
}

// TrimCompression returns a file's name without an extension such as .gz.
func TrimCompression(name string) string {
	name = storage.WithoutQuery(name)
	if CompressionNamed(name) == "" {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

func compressionOf(head string) string {
	skippableFrame := len(head) >= 4 && head[0]>>4 == 5 && head[1:4] == "\x2a\x4d\x18"
	switch {
	case strings.HasPrefix(head, "\x1f\x8b"):
		return Gzip
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"), skippableFrame:
		return Zstd
	case strings.HasPrefix(head, "\xfd7zX"):
		return Xz
	case startsBzip2(head):
		return Bzip2
	}
	return ""
}

// startsBzip2 looks past "BZh" and the level, which a text may start with too, for the mark of a block or of the end.
func startsBzip2(head string) bool {
	if len(head) < 4 || head[:3] != "BZh" || head[3] < '1' || head[3] > '9' {
		return false
	}
	return strings.HasPrefix("1AY&SY", head[4:]) || strings.HasPrefix("\x17\x72\x45\x38\x50\x90", head[4:])
}
