package output

import (
	"bytes"
	"encoding/binary"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/vector"
)

const (
	// leastMember is the least text that a worker compresses by itself; less would compress badly.
	leastMember = 32 << 10
	// gatheredMember is how much of the smaller pieces is gathered before it is compressed.
	gatheredMember = 256 << 10
	// An encoded piece starts with a word: its length, doubled, plus one if it is compressed.
	pieceHeader = 8
)

// compressor appends text as one gzip member, zstd frame or xz stream.
type compressor func(dst, text []byte) ([]byte, error)

// compressedWriter compresses what a textWriter puts out.
type compressedWriter struct {
	w        io.Writer
	text     textWriter
	compress compressor
	gathered bytes.Buffer
	member   []byte
	hasPut   bool
}

func newCompressed(w io.Writer, l *layout, compression string) (format.Writer, error) {
	c := &compressedWriter{w: w}
	c.text = textWriter{w: &c.gathered, layout: l}
	switch compression {
	case "gzip":
		c.compress = appendGzip
	case "zstd":
		c.compress = appendZstd
	case "xz":
		c.compress = appendXz
	default:
		return nil, fault.New(fault.Usage, "text cannot be compressed with %q; choose gzip, zstd, xz, zip or none", compression)
	}
	return c, nil
}

var textBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *compressedWriter) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	text := textBuffers.Get().(*[]byte)
	defer textBuffers.Put(text)
	*text, err = c.text.Encode((*text)[:0], b)
	if err != nil {
		return nil, err
	}
	if len(*text) < leastMember {
		return appendPlainPiece(dst, *text), nil
	}
	// The joint stays plain, for Write to leave out if this is the first row.
	joint := c.text.layout.joint
	dst = appendPlainPiece(dst, (*text)[:joint])
	start := len(dst)
	dst, err = c.compress(binary.LittleEndian.AppendUint64(dst, 0), (*text)[joint:])
	if err != nil {
		return nil, err
	}
	binary.LittleEndian.PutUint64(dst[start:], uint64(len(dst)-start-pieceHeader)<<1|1)
	return dst, nil
}

func appendPlainPiece(dst, text []byte) []byte {
	return append(binary.LittleEndian.AppendUint64(dst, uint64(len(text))<<1), text...)
}

func (c *compressedWriter) Write(chunk []byte) error {
	for len(chunk) > 0 {
		header := binary.LittleEndian.Uint64(chunk)
		piece := chunk[pieceHeader:][:header>>1]
		isCompressed := header&1 != 0
		if err := c.writePiece(piece, isCompressed); err != nil {
			return err
		}
		chunk = chunk[pieceHeader+len(piece):]
	}
	return nil
}

func (c *compressedWriter) writePiece(piece []byte, isCompressed bool) error {
	if isCompressed {
		if err := c.flush(1); err != nil {
			return err
		}
		return c.put(piece)
	}

	if err := c.text.Write(piece); err != nil {
		return err
	}
	return c.flush(gatheredMember)
}

func (c *compressedWriter) Close() error {
	if err := c.text.Close(); err != nil {
		return err
	}
	if !c.hasPut {
		return c.flush(0) // a file of no bytes is not a valid stream
	}
	return c.flush(1)
}

// flush compresses the gathered text, if there is at least so much.
func (c *compressedWriter) flush(least int) (err error) {
	if c.gathered.Len() < least {
		return nil
	}
	c.member, err = c.compress(c.member[:0], c.gathered.Bytes())
	if err != nil {
		return err
	}
	c.gathered.Reset()
	return c.put(c.member)
}

func (c *compressedWriter) put(member []byte) error {
	c.hasPut = true
	_, err := c.w.Write(member)
	return err
}

var gzipWriters = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func appendGzip(dst, text []byte) ([]byte, error) {
	member := bytes.NewBuffer(dst)
	z := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(z)
	z.Reset(member)
	if _, err := z.Write(text); err != nil {
		return nil, err
	}
	err := z.Close()
	return member.Bytes(), err
}

var zstdEncoder = sync.OnceValues(func() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithWindowSize(gatheredMember), zstd.WithZeroFrames(true))
})

func appendZstd(dst, text []byte) ([]byte, error) {
	z, err := zstdEncoder()
	if err != nil {
		return nil, err
	}
	return z.EncodeAll(text, dst), nil
}

func appendXz(dst, text []byte) ([]byte, error) {
	stream := bytes.NewBuffer(dst)
	z, err := xz.WriterConfig{DictCap: gatheredMember}.NewWriter(stream)
	if err != nil {
		return nil, err
	}
	if _, err := z.Write(text); err != nil {
		return nil, err
	}
	err = z.Close()
	return stream.Bytes(), err
}
