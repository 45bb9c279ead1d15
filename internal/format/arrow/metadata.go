package arrow

import (
	"encoding/binary"
	"errors"

	"github.com/apache/arrow/go/v17/arrow/ipc"
	flatbuffers "github.com/google/flatbuffers/go"
)

// slot is the number of a field in a flatbuffer's table, as Arrow's Message.fbs, Schema.fbs and File.fbs have it.
type slot int

const (
	messageType       slot = 1
	messageHeader     slot = 2
	messageBodyLength slot = 3

	dictionaryData      slot = 1
	batchLength         slot = 0
	batchBuffers        slot = 2
	batchVariadicCounts slot = 4

	footerSchema       slot = 1
	footerDictionaries slot = 2
	footerBatches      slot = 3
)

// The bytes of an element of a flatbuffer's vector.
const (
	referenceSize = 4
	countSize     = 8
	bufferSize    = 16
	blockSize     = 24
)

var errMetadata = errors.New("its metadata is not valid")

// table is a table of a flatbuffer. Its methods panic if they are led outside the bytes. The zero table has no fields.
type table struct{ flatbuffers.Table }

func rootOf(metadata []byte) table {
	return table{flatbuffers.Table{Bytes: metadata, Pos: flatbuffers.GetUOffsetT(metadata)}}
}

// field returns the bytes from a field's start on, or nil if it is left out.
func (t table) field(s slot) []byte {
	if t.Bytes == nil {
		return nil
	}
	offset := t.Offset(flatbuffers.VOffsetT(4 + 2*s))
	if offset == 0 {
		return nil
	}
	return t.Bytes[t.Pos+flatbuffers.UOffsetT(offset):]
}

// number returns a field that is an integer of 1, 4 or 8 bytes, or 0.
func (t table) number(s slot, size int) int64 {
	field := t.field(s)
	switch {
	case field == nil:
		return 0
	case size == 1:
		return int64(field[0])
	case size == 4:
		return int64(flatbuffers.GetInt32(field))
	default:
		return flatbuffers.GetInt64(field)
	}
}

// follow returns the table or vector that a reference leads to. The reference is the start of a tail of t.Bytes.
func (t table) follow(reference []byte) table {
	if reference == nil {
		return table{}
	}
	at := flatbuffers.UOffsetT(len(t.Bytes) - len(reference))
	return table{flatbuffers.Table{Bytes: t.Bytes, Pos: t.Indirect(at)}}
}

func (t table) child(s slot) table { return t.follow(t.field(s)) }

// vector returns the length of a vector whose elements have a size, and the bytes from its first element on.
func (t table) vector(s slot, size int) (length int, elements []byte) {
	vector := t.child(s)
	if vector.Bytes == nil {
		return 0, nil
	}
	length = int(vector.GetUint32(vector.Pos))
	elements = t.Bytes[vector.Pos:][referenceSize:]
	if length > len(elements)/size {
		panic(errMetadata)
	}
	return length, elements
}

func (t table) text(s slot) []byte {
	length, text := t.vector(s, 1)
	return text[:length]
}

func (t table) children(s slot) []table {
	length, references := t.vector(s, referenceSize)
	children := make([]table, length)
	for i := range children {
		children[i] = t.follow(references[i*referenceSize:])
	}
	return children
}

// message is the metadata of a message, and where that and its body are.
type message struct {
	table
	start, bodyStart, bodyLength int64
}

func (m *message) kind() ipc.MessageType { return ipc.MessageType(m.number(messageType, 1)) }

// batch returns the record batch that the message is, or that holds its dictionary.
func (m *message) batch() table {
	header := m.child(messageHeader)
	if m.kind() == ipc.MessageDictionaryBatch {
		return header.child(dictionaryData)
	}
	return header
}

// vetBatch checks the counts for which the library makes room without its allocator.
func vetBatch(batch table) error {
	buffers, _ := batch.vector(batchBuffers, bufferSize)
	length, counts := batch.vector(batchVariadicCounts, countSize)
	for i := range length {
		if binary.LittleEndian.Uint64(counts[i*countSize:]) > uint64(buffers) {
			return errMetadata
		}
	}
	if batch.number(batchLength, 8) < 0 {
		return errMetadata
	}
	return nil
}

// blockStarts returns where the messages start that a footer lists in a slot.
func blockStarts(footer table, s slot) []int64 {
	length, blocks := footer.vector(s, blockSize)
	starts := make([]int64, length)
	for i := range starts {
		starts[i] = flatbuffers.GetInt64(blocks[i*blockSize:])
	}
	return starts
}

// schemaMessage returns a footer's schema as the message with which a stream starts.
func schemaMessage(footer table) *message {
	b := flatbuffers.NewBuilder(len(footer.Bytes))
	b.CreateByteVector(footer.Bytes)
	footerStart := b.Offset() - referenceSize // a builder counts from the end

	b.StartObject(int(messageHeader) + 1)
	b.PrependByteSlot(int(messageType), byte(ipc.MessageSchema), 0)
	b.PrependUOffsetTSlot(int(messageHeader), footerStart-footer.child(footerSchema).Pos, 0)
	b.Finish(b.EndObject())
	return &message{table: rootOf(b.FinishedBytes())}
}
