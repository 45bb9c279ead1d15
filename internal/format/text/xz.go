package text

import (
	"bufio"
	"encoding/binary"
	"errors"

	"github.com/ulikunitz/xz/lzma"

	"mrsql/internal/memory"
)

const (
	// xzMarkSize is that of a stream's header, and of its footer. xzWord is what all parts are padded to.
	xzMarkSize, xzWord = 12, 4
	lzma2Filter        = 0x21
)

var (
	errXzFilter     = errors.New("a filter other than LZMA2")
	errXzDictionary = errors.New("the dictionary is too large")
	errXzFraming    = errors.New("a header is malformed")
)

// xzBlocks passes an xz stream on to its decoder unchanged, and follows its framing for two things that
// the decoder does not do.
//
// It charges the dictionary, which grows with a block's text up to the size that the header names. So a
// short text from `xz -9` costs little. And it fails where the bytes end within a stream: the decoder
// takes a cut at a block's header for the end.
type xzBlocks struct {
	stored *bufio.Reader
	memory *memory.Account
	// affordable is the most that a dictionary may grow to.
	affordable, reserved int64

	// body counts the bytes that are yet to be passed on of the present part, and next measures the one after it.
	body int64
	next func() error
	// passed counts all bytes so far, for the padding.
	passed int64

	checkSize int64
	// numbers is how many the index of the present stream has left.
	numbers int64
	// dictionary and text are the present block's.
	dictionary, text int64
}

func newXzBlocks(stored *bufio.Reader, account *memory.Account, room int64) *xzBlocks {
	x := &xzBlocks{stored: stored, memory: account, affordable: affordableWindow(room)}
	x.next = x.startStream
	return x
}

func (x *xzBlocks) Read(p []byte) (int, error) {
	if x.body == 0 {
		if err := x.next(); err != nil {
			return 0, err
		}
	}

	n, err := x.stored.Read(p[:min(int64(len(p)), x.body)])
	x.body -= int64(n)
	x.passed += int64(n)
	return n, unexpected(err)
}

func (x *xzBlocks) peek(n int) ([]byte, error) {
	start, err := x.stored.Peek(n)
	return start, unexpected(err)
}

// padded returns n with the padding that is due after n more bytes.
func (x *xzBlocks) padded(n int64) int64 { return n + -(x.passed+n)&(xzWord-1) }

// startStream returns io.EOF after the last.
func (x *xzBlocks) startStream() error {
	first, err := x.stored.Peek(1)
	if err != nil {
		return err
	}
	if first[0] == 0 {
		x.body = xzWord
		return nil
	}

	header, err := x.peek(xzMarkSize)
	if err != nil {
		return err
	}
	x.checkSize = 0
	if check := header[7] & 0x0f; check != 0 {
		x.checkSize = 4 << ((check - 1) / 3)
	}
	x.numbers = 1
	x.body, x.next = xzMarkSize, x.startBlock
	return nil
}

// startBlock follows "The .xz File Format", 3.1. A zero in place of a header's size starts the index.
func (x *xzBlocks) startBlock() error {
	size, err := x.peek(1)
	if err != nil {
		return err
	}
	if size[0] == 0 {
		x.body, x.next = 1, x.continueIndex
		return nil
	}

	header, err := x.peek((int(size[0]) + 1) * xzWord)
	if err != nil {
		return err
	}
	x.dictionary, err = dictionaryOf(header)
	x.text = 0
	x.numbers += 2
	x.body, x.next = int64(len(header)), x.startChunk
	return err
}

func dictionaryOf(header []byte) (int64, error) {
	const moreFilters, hasStoredSize, hasTextSize = 0x03, 0x40, 0x80
	flags, filter := header[1], header[2:]
	if flags&moreFilters != 0 {
		return 0, errXzFilter
	}
	for _, hasSize := range []byte{hasStoredSize, hasTextSize} {
		if flags&hasSize != 0 {
			_, length := binary.Uvarint(filter)
			filter = filter[max(length, 0):]
		}
	}
	if len(filter) < 3 || filter[0] != lzma2Filter {
		return 0, errXzFraming
	}
	return lzma.DecodeDictCap(filter[2])
}

// startChunk reads the header of an LZMA2 chunk: a control byte, the size of its text and, if that is
// compressed, its stored size and perhaps a byte of properties. Sizes are written less one.
func (x *xzBlocks) startChunk() error {
	const end, firstCompressed, firstWithProperties = 0x00, 0x80, 0xc0
	header, err := x.peek(5) // at least the index follows
	if err != nil {
		return err
	}
	control := header[0]
	text := int64(binary.BigEndian.Uint16(header[1:])) + 1
	stored := int64(binary.BigEndian.Uint16(header[3:])) + 1

	switch {
	case control == end:
		x.body, x.next = x.padded(1)+x.checkSize, x.startBlock
		return nil
	case control < firstCompressed:
		x.body = 3 + text
		return x.grow(text)
	case control < firstWithProperties:
		x.body = 5 + stored
	default:
		x.body = 6 + stored
	}
	return x.grow(int64(control&0x1f)<<16 + text)
}

func (x *xzBlocks) grow(text int64) error {
	x.text += text
	held := min(x.text, x.dictionary)
	if held > x.affordable {
		return errXzDictionary
	}
	if held > x.reserved {
		x.memory.Reserve(held - x.reserved)
		x.reserved = held
	}
	return nil
}

// continueIndex measures one of the index's numbers or, after the last, its checksum and the stream's footer.
func (x *xzBlocks) continueIndex() error {
	if x.numbers == 0 {
		x.body, x.next = x.padded(0)+checksumSize+xzMarkSize, x.startStream
		return nil
	}

	start, err := x.peek(binary.MaxVarintLen64) // at least the footer follows
	if err != nil {
		return err
	}
	_, length := binary.Uvarint(start)
	if length <= 0 {
		return errXzFraming
	}
	x.numbers--
	x.body = int64(length)
	return nil
}

func (x *xzBlocks) release() {
	x.memory.Release(x.reserved)
	x.reserved = 0
}
