package parquet

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/vector"
)

// encoder is the room in which one goroutine works on column after column.
type encoder struct {
	codec    compress.Codec
	shredder shredder

	decoded, present, json vector.Vector
	definitions            []byte
	rows                   []int32
	hashes                 []uint64
	runs, body, compressed []byte
}

// finishedPage is a page as the file has it. Both sizes include its header.
type finishedPage struct {
	stored           []byte
	uncompressedSize int
}

var errLargePage = errors.New("its values are too large for a page of Parquet, which holds 2 GB")

func (e *encoder) hash(values *vector.Vector) []uint64 {
	e.hashes = vector.Resize(e.hashes, values.Len())
	vector.Hash(e.hashes, []*vector.Vector{values})
	return e.hashes
}

func (e *encoder) dataPage(l *leafWriter, encoding meta.Encoding) (finishedPage, error) {
	e.body = e.body[:0]
	err := errors.Join(e.addLevels(l.open.repetitions, l.repetition), e.addLevels(l.open.definitions, l.definition))
	if err != nil {
		return finishedPage{}, err
	}

	switch {
	case encoding == meta.RLEDictionary:
		runs := rle.Encoding{BitWidth: max(bits.Len(uint(l.dictionary.entries.Len()-1)), 1)}
		e.runs, err = runs.EncodeInt32(e.runs, l.open.codes)
		if err != nil {
			return finishedPage{}, err
		}
		e.body = append(append(e.body, byte(runs.BitWidth)), e.runs...)
	case l.Type.V == meta.Boolean:
		e.body = appendBits(e.body, l.open.values)
	default:
		e.body = append(e.body, l.open.values...)
	}

	data := meta.DataPageHeader{
		NumValues: int32(len(l.open.definitions)), Encoding: encoding,
		DefinitionLevelEncoding: meta.RLE, RepetitionLevelEncoding: meta.RLE,
	}
	data.Statistics.NullCount = l.open.nulls()
	return e.finish(&meta.PageHeader{Type: meta.DataPage, DataPageHeader: thrift.New(data)})
}

// addLevels adds nothing for a kind of level that can only be 0.
func (e *encoder) addLevels(levels []byte, greatest int32) (err error) {
	if greatest == 0 {
		return nil
	}
	runs := rle.Encoding{BitWidth: bits.Len32(uint32(greatest))}
	e.runs, err = runs.EncodeLevels(e.runs, levels)
	e.body = append(binary.LittleEndian.AppendUint32(e.body, uint32(len(e.runs))), e.runs...)
	return err
}

func (e *encoder) dictionaryPage(entries *vector.Vector, physical meta.Type) (_ finishedPage, err error) {
	e.body, err = appendPlain(e.body[:0], entries, physical)
	if err != nil {
		return finishedPage{}, err
	}
	dictionary := meta.DictionaryPageHeader{NumValues: int32(entries.Len()), Encoding: meta.Plain}
	return e.finish(&meta.PageHeader{Type: meta.DictionaryPage, DictionaryPageHeader: thrift.New(dictionary)})
}

// finish compresses the body, and puts a header before it.
func (e *encoder) finish(header *meta.PageHeader) (_ finishedPage, err error) {
	if len(e.body) > math.MaxInt32 {
		return finishedPage{}, errLargePage
	}
	e.compressed, err = e.codec.Encode(e.compressed[:0], e.body)
	if err != nil {
		return finishedPage{}, err
	}
	if len(e.compressed) > math.MaxInt32 {
		return finishedPage{}, errLargePage
	}

	header.UncompressedPageSize = int32(len(e.body))
	header.CompressedPageSize = int32(len(e.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(e.compressed))
	head, err := thrift.Marshal(new(thrift.CompactProtocol), header)
	return finishedPage{stored: slices.Concat(head, e.compressed), uncompressedSize: len(head) + len(e.body)}, err
}
