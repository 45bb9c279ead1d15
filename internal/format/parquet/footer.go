package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/fault"
)

const (
	// Magic is how a Parquet file starts and ends, and encryptedMagic how one with an encrypted footer does.
	Magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerSize is that of the footer's length and the magic, which end a file.
	trailerSize = 8
)

var (
	errEncrypted = fault.New(fault.Data,
		"it is encrypted, and mrsql cannot decrypt Parquet; write a plain copy with a program that has the keys")
	errRowGroups = errors.New("its row groups do not add up to its rows and columns")
)

// StartsEncrypted reports whether these are the first bytes of a file with an encrypted footer. Its
// magic could start a text too, but not with the header of a page after it, or the length of one.
func StartsEncrypted(head []byte) bool {
	const pageHeader = 0x15
	rest, marked := bytes.CutPrefix(head, []byte(encryptedMagic))
	return marked && len(rest) >= 4 && (rest[0] == pageHeader || rest[3] == 0)
}

// Footer is a file's footer, decoded. It never changes.
type Footer struct {
	encoded   []byte
	metadata  *meta.FileMetaData
	root      *node
	leaves    []*node
	createdBy createdBy
}

// Rows counts the file's rows.
func (f *Footer) Rows() int64 { return f.metadata.NumRows }

// Held is about the memory that the footer takes.
func (f *Footer) Held() int64 {
	chunks := len(f.metadata.RowGroups) * len(f.leaves)
	return int64(len(f.encoded) + chunks*int(unsafe.Sizeof(meta.ColumnChunk{})))
}

func (f *file) readFooter(known *Footer) error {
	encoded, err := f.storedFooter()
	if err != nil {
		return err
	}
	if known != nil && bytes.Equal(known.encoded, encoded) {
		f.Footer = known
		return nil
	}
	f.Footer = &Footer{encoded: encoded}
	return f.decode()
}

func (f *Footer) decode() (err error) {
	defer recoverDamage(&err)

	// What follows the footer is the signature of a file that has some encrypted columns.
	f.metadata = new(meta.FileMetaData)
	if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReaderFromBytes(f.encoded)).Decode(f.metadata); err != nil {
		return fmt.Errorf("its footer cannot be decoded: %s", err.Error())
	}

	f.root, f.leaves, err = readSchema(f.metadata.Schema)
	if err != nil {
		return err
	}
	for i := range f.metadata.Schema {
		f.metadata.Schema[i].Name = strings.ToValidUTF8(strings.Clone(f.metadata.Schema[i].Name), "\ufffd")
	}

	f.createdBy = parseCreatedBy(f.metadata.CreatedBy)
	markLegacyLeaves(f.metadata.KeyValueMetadata, f.leaves)
	return f.countRows()
}

// storedFooter returns the footer's bytes.
func (f *file) storedFooter() ([]byte, error) {
	room := f.Size - trailerSize - int64(len(Magic))
	if room < 0 {
		return nil, fmt.Errorf("it has only %d bytes", f.Size)
	}

	tail := make([]byte, min(f.likelyFooter(), room)+trailerSize)
	if _, err := f.ReadAt(tail, f.Size-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, trailer := tail[:len(tail)-trailerSize], tail[len(tail)-trailerSize:]

	size, magic := int64(binary.LittleEndian.Uint32(trailer)), string(trailer[4:])
	switch {
	case magic == encryptedMagic:
		return nil, errEncrypted
	case magic != Magic:
		return nil, fmt.Errorf("it does not end with %s", Magic)
	case size > room:
		return nil, errors.New("its footer is longer than the file")
	}

	stored := make([]byte, size)
	missing := max(size-int64(len(tail)), 0)
	copy(stored[missing:], tail[max(int64(len(tail))-size, 0):])
	_, err := f.ReadAt(stored[:missing], f.Size-trailerSize-size)
	return stored, err
}

// likelyFooter is how much to read along with the trailer, in the hope of sparing a request.
func (f *file) likelyFooter() int64 {
	const least, most, partOfFile = 4 << 10, 1 << 20, 1024
	if !f.Remote {
		return 0
	}
	return min(max(f.Size/partOfFile, least), most)
}

// countRows checks the footer's total, which some writers leave at 0, and sets it.
func (f *Footer) countRows() error {
	var rows int64
	for i := range f.metadata.RowGroups {
		group := &f.metadata.RowGroups[i]
		if group.NumRows < 0 || group.NumRows > math.MaxInt64-rows || len(group.Columns) != len(f.leaves) {
			return errRowGroups
		}
		rows += group.NumRows
	}

	if f.metadata.NumRows != rows && f.metadata.NumRows != 0 {
		return errRowGroups
	}
	f.metadata.NumRows = rows
	return nil
}
