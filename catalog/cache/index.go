package cache

import (
	"encoding/binary"
	"unsafe"
)

// index describes a column, and the scan that filled it.
type index struct {
	rows   int64
	blocks []blockInfo
	// notices are those of that scan. Their words may depend on which columns it read.
	notices []notice
	// disproof is set in the summary of a scan that ended by disproving a guess, and is its message.
	disproof string
}

// notice is one that a scan gave through Env.Notify or, if it is a remark, through Env.Inform.
type notice struct {
	text   string
	remark bool
}

// blockInfo describes a block. Its fields are exported for encoding/binary.
type blockInfo struct {
	Size int64
	// Offset and Checksum are set on disk.
	Offset   int64
	Checksum uint64
	// Least and Greatest bound the words that are not NULL, if Bounded is set.
	Least, Greatest int64
	Bounded, Nulls  bool
}

// size returns the bytes of the column, with its blocks.
func (x *index) size() int64 {
	size := int64(len(x.disproof) + len(x.blocks)*int(unsafe.Sizeof(blockInfo{})))
	for i := range x.blocks {
		size += x.blocks[i].Size
	}
	for _, n := range x.notices {
		size += int64(len(n.text))
	}
	return size
}

// indexHeader starts an encoded index. The blocks follow, then the disproof, then the notices.
type indexHeader struct{ Rows, Blocks int64 }

func (x *index) encode() []byte {
	// Append fails only for a type that has no fixed size.
	data, _ := binary.Append(nil, binary.LittleEndian, indexHeader{Rows: x.rows, Blocks: int64(len(x.blocks))})
	data, _ = binary.Append(data, binary.LittleEndian, x.blocks)
	data = appendText(data, x.disproof)
	for _, n := range x.notices {
		data, _ = binary.Append(data, binary.LittleEndian, n.remark)
		data = appendText(data, n.text)
	}
	return data
}

// decodeIndex reads what encode of this build wrote, as a checksum has shown.
func decodeIndex(data []byte) *index {
	var header indexHeader
	used, _ := binary.Decode(data, binary.LittleEndian, &header)
	data = data[used:]

	x := &index{rows: header.Rows, blocks: make([]blockInfo, header.Blocks)}
	used, _ = binary.Decode(data, binary.LittleEndian, x.blocks)
	x.disproof, data = readText(data[used:])
	for len(data) > 0 {
		n := notice{remark: data[0] != 0}
		n.text, data = readText(data[1:])
		x.notices = append(x.notices, n)
	}
	return x
}

func appendText(dst []byte, text string) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(text)))
	return append(dst, text...)
}

func readText(src []byte) (text string, rest []byte) {
	length, used := binary.Uvarint(src)
	src = src[used:]
	return string(src[:length]), src[length:]
}
