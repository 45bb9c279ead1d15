package text

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// Mark is the byte order mark, as it stands in any file's text.
const Mark = "\ufeff"

// The compressions.
const (
	Gzip = "gzip"
	Zstd = "zstd"
)

// Source is a file, and how its text is stored.
type Source struct {
	// Name is what the storage opens and what messages say.
	Name string
	// Size, Remote and Version are from storage.Info. A file of another Version, if one is set, is refused.
	Size    int64
	Remote  bool
	Version string
	// Compression is "", Gzip or Zstd.
	Compression string
	// Encoding is "" for UTF-8, or a name that CheckEncoding accepts.
	Encoding string
}

// TrimCompression returns a file's name without .gz or .zst.
func TrimCompression(name string) string {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".gz", ".gzip", ".zst", ".zstd":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Open returns the text of a file from its start, and how it is stored; see Decode.
func Open(ctx context.Context, fs storage.FS, name, encoding string) (io.ReadCloser, Source, error) {
	file, err := fs.Open(ctx, name)
	if err != nil {
		return nil, Source{}, err
	}
	info, err := file.Info()
	if err != nil {
		return nil, Source{}, errors.Join(err, file.Close())
	}
	r, source, err := Decode(io.NewSectionReader(file, 0, math.MaxInt64), name, encoding)
	if err != nil {
		return nil, Source{}, errors.Join(err, file.Close())
	}
	source.Size, source.Remote, source.Version = info.Size, info.Remote, info.Version
	return &decoded{Reader: r, close: func() error { return errors.Join(r.Close(), file.Close()) }}, source, nil
}

// Decode returns the text of the bytes in r. Their first tell the compression, and a byte order mark
// tells the encoding before the given name does. Errors of reading name the file. Close leaves r open.
func Decode(r io.Reader, name, encoding string) (io.ReadCloser, Source, error) {
	source := Source{Name: name}
	head, r, err := peek(r)
	if err != nil {
		return nil, source, err
	}
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		source.Compression = Gzip
	case string(head) == "\x28\xb5\x2f\xfd", len(head) == 4 && head[0]>>4 == 5 && string(head[1:]) == "\x2a\x4d\x18":
		source.Compression = Zstd // a frame, or a skippable one
	}
	text, err := decompress(r, source)
	if err != nil {
		return nil, source, err
	}
	if head, text.Reader, err = peek(text.Reader); err == nil {
		source.Encoding, err = chooseEncoding(head, encoding)
	}
	if err == nil {
		text.Reader, err = transcode(text.Reader, source.Encoding)
	}
	if err != nil {
		return nil, source, errors.Join(err, text.Close())
	}
	return text, source, nil
}

// Text returns the text of the bytes in r, which are stored as s says. Close leaves r open.
func (s Source) Text(r io.Reader) (io.ReadCloser, error) {
	text, err := decompress(r, s)
	if err != nil {
		return nil, err
	}
	if text.Reader, err = transcode(text.Reader, s.Encoding); err != nil {
		return nil, errors.Join(err, text.Close())
	}
	return text, nil
}

// Check returns an error if file is no longer the one that s describes.
func (s Source) Check(file storage.File) error {
	info, err := file.Info()
	if err == nil && s.Version != "" && !info.Stream && info.Version != s.Version {
		return s.Changed()
	}
	return err
}

// Changed returns the error for a file that is not as it was.
func (s Source) Changed() error {
	return fault.New(fault.Data, "%s changed while it was being read; run the query again", s.Name)
}

// Fill reads into the spare capacity of buffer, until that is full or there is an error. Unlike
// io.ReadFull it gives io.EOF at the end, which no failure of r can be taken for.
func Fill(buffer []byte, r io.Reader) (_ []byte, err error) {
	for n := 0; err == nil && len(buffer) < cap(buffer); buffer = buffer[:len(buffer)+n] {
		n, err = r.Read(buffer[len(buffer):cap(buffer)])
	}
	return buffer, err
}

// peek returns the first four bytes of r, and a reader of all.
func peek(r io.Reader) ([]byte, io.Reader, error) {
	head, err := io.ReadAll(io.LimitReader(r, 4))
	return head, io.MultiReader(bytes.NewReader(head), r), err
}

type decoded struct {
	io.Reader
	close func() error
}

func (d *decoded) Close() error {
	if d.close == nil {
		return nil
	}
	return d.close()
}

func decompress(r io.Reader, s Source) (*decoded, error) {
	if s.Compression == "" {
		return &decoded{Reader: r}, nil
	}
	stream := &compressed{source: s, stored: watched{Reader: r}}
	buffered := newBuffer(&stream.stored, s.Size)
	if s.Compression == Gzip {
		var err error
		if stream.text, err = gzip.NewReader(buffered); err != nil {
			return nil, stream.explain(err)
		}
		return &decoded{Reader: stream}, nil
	}
	decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	stream.text = decoder
	return &decoded{Reader: stream, close: decoder.IOReadCloser().Close}, nil
}
