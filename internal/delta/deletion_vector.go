package delta

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// The places where a deletion vector may be stored.
const (
	storedInline   = "i"
	storedRelative = "u"
	storedAbsolute = "p"
)

const (
	// A file of deletion vectors starts with its version, in one byte. Each vector has its size before it and its CRC-32 after.
	firstVectorOffset = 1
	frameWordBytes    = 4
	// encodedUUIDSize is that of a UUID in Z85.
	encodedUUIDSize = 20
)

func (v *DeletionVector) start() int64 {
	if v.Offset == nil {
		return firstVectorOffset
	}
	return int64(*v.Offset)
}

// Locate returns the name of the file that holds the vector, or "" if that is the log of the table in the folder.
func (v *DeletionVector) Locate(folder string) (string, error) {
	switch v.StorageType {
	case storedInline:
		return "", nil
	case storedAbsolute:
		return locate(folder, v.PathOrInlineDV)
	case storedRelative:
		split := max(len(v.PathOrInlineDV)-encodedUUIDSize, 0)
		id, err := decodeZ85(v.PathOrInlineDV[split:])
		if err != nil || len(id) != 16 {
			return "", damaged(folder, "%q does not name a deletion vector", v.PathOrInlineDV)
		}
		name := fmt.Sprintf("deletion_vector_%x-%x-%x-%x-%x.bin", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		return storage.Join(folder, storage.Join(v.PathOrInlineDV[:split], name)), nil
	default:
		return "", fault.New(fault.Query, "cannot read the Delta table '%s': deletion vectors stored as %q are not supported",
			folder, v.StorageType)
	}
}

// Read returns the deleted rows of a data file of the table in a folder.
func (v *DeletionVector) Read(ctx context.Context, fsys storage.FS, folder string) (*RowSet, error) {
	name, err := v.Locate(folder)
	if err != nil {
		return nil, err
	}
	if name == "" {
		rows, err := v.decodeInline()
		if err != nil {
			return nil, damaged(folder, "a deletion vector cannot be read: %v", err)
		}
		return rows, nil
	}

	frame, err := v.readFrame(ctx, fsys, name)
	if err != nil {
		return nil, err
	}
	rows, err := v.decodeFrame(frame)
	if err != nil {
		return nil, fault.New(fault.Data, "the deletion vector in %s is damaged: %v", name, err)
	}
	return rows, nil
}

// readFrame returns the vector with its size and its checksum, or nil if the file is too short for that.
func (v *DeletionVector) readFrame(ctx context.Context, fsys storage.FS, name string) ([]byte, error) {
	file, fileSize, err := openSized(ctx, fsys, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size := int64(v.SizeInBytes) + 2*frameWordBytes
	if v.SizeInBytes < 0 || v.start() < 0 || v.start()+size > fileSize {
		return nil, nil
	}
	frame := make([]byte, size)
	_, err = io.ReadFull(io.NewSectionReader(file, v.start(), size), frame)
	return frame, err
}

func (v *DeletionVector) decodeFrame(frame []byte) (*RowSet, error) {
	if frame == nil {
		return nil, errCutShort
	}
	end := len(frame) - frameWordBytes
	bitmap := frame[frameWordBytes:end]
	if int(binary.BigEndian.Uint32(frame)) != len(bitmap) {
		return nil, errors.New("its size is not the one in the log")
	}
	if binary.BigEndian.Uint32(frame[end:]) != crc32.ChecksumIEEE(bitmap) {
		return nil, errors.New("its checksum does not match")
	}
	return v.decodeBitmap(bitmap)
}

func (v *DeletionVector) decodeInline() (*RowSet, error) {
	padded, err := decodeZ85(v.PathOrInlineDV)
	if err != nil {
		return nil, err
	}
	if v.SizeInBytes < 0 || int(v.SizeInBytes) > len(padded) {
		return nil, errCutShort
	}
	return v.decodeBitmap(padded[:v.SizeInBytes])
}

func (v *DeletionVector) decodeBitmap(bitmap []byte) (*RowSet, error) {
	rows, err := decodeRowSet(bitmap)
	if err == nil && rows.count != v.Cardinality {
		return nil, fmt.Errorf("it has %d rows, where the log says %d", rows.count, v.Cardinality)
	}
	return rows, err
}

const z85Digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"

var errNotZ85 = errors.New("it is not in Z85")

// decodeZ85 makes four bytes of every five digits. Z85 is Ascii85 with digits that JSON need not escape.
func decodeZ85(text string) ([]byte, error) {
	const groupDigits = 5
	if len(text)%groupDigits != 0 {
		return nil, errNotZ85
	}
	var decoded []byte
	for ; text != ""; text = text[groupDigits:] {
		var group uint64
		for i := range groupDigits {
			digit := strings.IndexByte(z85Digits, text[i])
			if digit < 0 {
				return nil, errNotZ85
			}
			group = group*uint64(len(z85Digits)) + uint64(digit)
		}
		if group > math.MaxUint32 {
			return nil, errNotZ85
		}
		decoded = binary.BigEndian.AppendUint32(decoded, uint32(group))
	}
	return decoded, nil
}
