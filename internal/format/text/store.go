package text

import (
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"mrsql/internal/fault"
)

// storedDictionary keeps an xz encoder, which takes several times its dictionary, within any budget.
const storedDictionary = 512 << 10

// Store is the inverse of Text: it writes a text to w, stored as s says. Close leaves w open.
func (s Source) Store(w io.Writer) (io.WriteCloser, error) {
	layers := &layers{Writer: w}
	switch s.Compression {
	case Gzip:
		layers.add(gzip.NewWriter(w))
	case Zstd:
		encoder, err := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		layers.add(encoder)
	case Xz:
		encoder, err := xz.WriterConfig{DictCap: storedDictionary}.NewWriter(w)
		if err != nil {
			return nil, err
		}
		layers.add(encoder)
	case Bzip2:
		return nil, fault.New(fault.Query, "%s cannot be changed: mrsql reads bzip2, but does not write it; "+
			"COPY its rows to a .gz, .zst or .xz file", s.Name)
	}
	if s.Encoding != "" {
		e, err := findEncoding(s.Encoding)
		if err != nil {
			return nil, err
		}
		layers.add(transform.NewWriter(layers.Writer, transform.Chain(encoding.UTF8Validator, e.NewEncoder())))
	}
	return layers, nil
}

// CheckText returns an error if the encoding of s cannot hold text.
func (s Source) CheckText(text []byte) error {
	if s.Encoding == "" {
		return nil
	}
	e, err := findEncoding(s.Encoding)
	if err != nil {
		return err
	}
	if _, err := e.NewEncoder().Bytes(text); err != nil {
		return fault.New(fault.Data, "it has a character that the encoding %s lacks", s.Encoding)
	}
	return nil
}

// layers are writers, each of which writes to the one before it.
type layers struct {
	io.Writer
	closers []io.Closer
}

func (l *layers) add(w io.WriteCloser) { l.Writer, l.closers = w, append(l.closers, w) }

func (l *layers) Close() (err error) {
	for i := len(l.closers) - 1; i >= 0; i-- {
		err = errors.Join(err, l.closers[i].Close())
	}
	return err
}
