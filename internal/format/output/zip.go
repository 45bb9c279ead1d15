package output

import (
	"archive/zip"
	"io"
	"time"

	"github.com/klauspost/compress/flate"

	"mrsql/internal/format"
)

// Zip is the Compression that puts a file of any format into an archive.
const Zip = "zip"

type zipWriter struct {
	format.Writer
	archive *zip.Writer
}

// NewZip returns a writer of an archive with one member, which the writer that start returns fills.
func NewZip(w io.Writer, member string, start func(io.Writer) (format.Writer, error)) (format.Writer, error) {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.DefaultCompression)
	})
	header := &zip.FileHeader{Name: member, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o644)

	// The header stays in the archive's buffer until rows follow it.
	content, err := archive.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	rows, err := start(content)
	if err != nil {
		return nil, err
	}
	return &zipWriter{Writer: rows, archive: archive}, nil
}

func (z *zipWriter) BufferSize() int64 { return format.BufferSize(z.Writer) }

func (z *zipWriter) Close() error {
	if err := z.Writer.Close(); err != nil {
		return err
	}
	return z.archive.Close()
}
