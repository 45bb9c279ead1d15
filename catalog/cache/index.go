package cache

import (
	"encoding/binary"
	"unsafe"

	"mrsql/internal/types"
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

// blockInfo describes a block. It holds no pointer, and is stored as it lies in memory.
type blockInfo struct {
	size int64
	// offset and checksum are set on disk.
	offset   int64
	checksum uint64
	// least and greatest bound the words that are not NULL, if bounded is set.
	least, greatest int64
	bounded, nulls  bool
}

// size returns the bytes of the column, with its blocks.
func (x *index) size() int64 {
	size := int64(len(x.disproof) + len(bytesOf(x.blocks)))
	for i := range x.blocks {
		size += x.blocks[i].size
	}
	for _, n := range x.notices {
		size += int64(len(n.text))
	}
	return size
}

// bytesOf returns the memory of some descriptions. Only the build that stored them reads them.
func bytesOf(blocks []blockInfo) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(blocks))), len(blocks)*int(unsafe.Sizeof(blockInfo{})))
}

func (x *index) encode() []byte {
	data := binary.LittleEndian.AppendUint64(nil, uint64(x.rows))
	data = binary.LittleEndian.AppendUint64(data, uint64(len(x.blocks)))
	data = append(data, bytesOf(x.blocks)...)
	data = appendText(data, x.disproof)
	for _, n := range x.notices {
		data = append(data, byte(types.BoolWord(n.remark)))
		data = appendText(data, n.text)
	}
	return data
}

// decodeIndex reads what encode of this build wrote, as a checksum has shown.
func decodeIndex(data []byte) *index {
	rows, blocks := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	x := &index{rows: int64(rows), blocks: make([]blockInfo, blocks)}
	data = data[16:]
	used := copy(bytesOf(x.blocks), data)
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
