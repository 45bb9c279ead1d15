package archive

import (
	"archive/zip"
	"bufio"
	"cmp"
	"compress/bzip2"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/klauspost/compress/flate"

	"mrsql/internal/fault"
)

const (
	bufferSize    = 64 << 10
	encryptedFlag = 1
	bzip2Method   = 12
)

// decoders holds the methods that are read, and otherMethods names some that are not.
var (
	decoders = map[uint16]func(io.Reader) io.Reader{
		zip.Store:   func(r io.Reader) io.Reader { return r },
		zip.Deflate: func(r io.Reader) io.Reader { return flate.NewReader(r) },
		bzip2Method: bzip2.NewReader,
	}
	otherMethods = map[uint16]string{1: "Shrink", 6: "Implode", 9: "Deflate64", 14: "LZMA", 93: "zstd", 95: "xz", 98: "PPMd"}
)

func checkReadable(name string, header *zip.FileHeader) error {
	switch {
	case header.Flags&encryptedFlag != 0:
		return fault.New(fault.Data, "%s is encrypted; unpack it with its password first", name)
	case header.Mode()&fs.ModeSymlink != 0:
		return fault.New(fault.Data, "%s is a link, which is not followed in an archive; choose the files with a glob", name)
	case decoders[header.Method] == nil:
		method := cmp.Or(otherMethods[header.Method], fmt.Sprint("method ", header.Method))
		return fault.New(fault.Data, "%s is packed with %s, which mrsql does not read; unpack it first", name, method)
	}
	return nil
}

// content is one pass over a member's bytes.
type content struct {
	member   *member
	stored   *storedBytes
	decoded  io.Reader
	position int64
	checksum uint32
	err      error
}

func (m *member) unpack() *content {
	size := int64(m.header.CompressedSize64)
	stored := &storedBytes{file: m.archive}
	buffered := bufio.NewReaderSize(io.NewSectionReader(stored, m.start, size), int(min(size, bufferSize)))
	return &content{member: m, stored: stored, decoded: decoders[m.header.Method](buffered)}
}

// fill reads the next bytes, which must be within the member's size.
func (c *content) fill(p []byte) error {
	if c.err != nil {
		return c.err
	}
	_, err := io.ReadFull(c.decoded, p)
	if err == nil {
		c.position += int64(len(p))
		c.checksum = crc32.Update(c.checksum, crc32.IEEETable, p)
		if c.position == c.member.info.Size {
			err = c.checkEnd()
		}
	}
	if err != nil {
		c.err = c.stored.explain(c.member.info.Name, err)
	}
	return c.err
}

func (c *content) checkEnd() error {
	if c.checksum != c.member.header.CRC32 {
		return zip.ErrChecksum
	}
	more, err := io.ReadAll(io.LimitReader(c.decoded, 1))
	if len(more) > 0 {
		return errors.New("it is longer than the directory says")
	}
	return err
}
