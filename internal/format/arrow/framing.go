package arrow

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

const (
	fileMagic = "ARROW1"
	// continuation comes before the length of each message's metadata, except from Arrow before 0.15.
	continuation = "\xff\xff\xff\xff"
	// firstFeatherMagic starts a file of Feather's version 1, which is not Arrow.
	firstFeatherMagic = "FEA1\x00\x00\x00\x00"

	// MagicSize is how many of a file's first bytes tell what it is.
	MagicSize = 8
	wordSize  = 4
	// trailerSize is what follows a footer: its length and the magic.
	trailerSize = wordSize + int64(len(fileMagic))
)

var (
	errCut      = errors.New("it is cut short")
	errNoFooter = errors.New("it is cut short, or its footer is not valid")
)

// HasMagic reports whether a file that starts so is Arrow, or Feather of any version.
func HasMagic(head []byte) bool {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	return starts(fileMagic+"\x00\x00") || starts(continuation) || starts(firstFeatherMagic)
}

// framing finds the messages of a stream or a file. On a pipe, each body must be read before the next message.
type framing struct {
	stored storage.File
	memory *memory.Account
	// size is that of the file, or the largest number for a pipe.
	size int64
	// next returns the next message, or nil after the last.
	next func() (*message, error)
	// at is where the next message of a stream starts.
	at int64
}

func newFraming(stored storage.File, info storage.Info, account *memory.Account) (*framing, error) {
	f := &framing{stored: stored, memory: account, size: info.Size}
	if info.Stream {
		f.size = math.MaxInt64
	}
	head, err := f.read(0, MagicSize)
	if err != nil {
		return nil, err
	}

	isFile := bytes.HasPrefix(head, []byte(fileMagic))
	switch {
	case string(head) == firstFeatherMagic:
		return nil, refusal("it is Feather version 1, which is not supported; write it again as version 2")
	case isFile && info.Stream:
		f.next = f.nextInPipedFile
		return f, f.skipMagic()
	case isFile:
		return f, f.followFooter()
	case !HasMagic(head):
		return nil, refusal("it does not start as an Arrow stream or file does")
	}
	f.next = f.nextInStream
	return f, nil
}

func (f *framing) holds(offset, length int64) bool {
	return offset >= 0 && length >= 0 && length <= f.size-offset
}

func (f *framing) fill(buffer []byte, offset int64) error {
	if len(buffer) == 0 {
		return nil
	}
	n, err := f.stored.ReadAt(buffer, offset)
	switch {
	case n == len(buffer):
		return nil
	case errors.Is(err, io.EOF):
		return errCut
	}
	return readError{err}
}

// read returns some bytes that are not a body.
func (f *framing) read(offset, length int64) ([]byte, error) {
	if !f.holds(offset, length) {
		return nil, errCut
	}
	if err := f.memory.CheckValue("its metadata", length); err != nil {
		return nil, err
	}
	buffer := make([]byte, length)
	return buffer, f.fill(buffer, offset)
}

// messageAt returns the message that starts at an offset, or nil for the mark of a stream's end, and moves past it.
func (f *framing) messageAt(start int64) (*message, error) {
	word, err := f.read(start, wordSize)
	f.at = start + wordSize
	if err == nil && string(word) == continuation {
		word, err = f.read(f.at, wordSize)
		f.at += wordSize
	}
	if err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(word))
	if length == 0 {
		return nil, nil
	}

	metadata, err := f.read(f.at, length)
	if err != nil {
		return nil, err
	}
	m := &message{table: rootOf(metadata), start: start, bodyStart: f.at + length}
	m.bodyLength = m.number(messageBodyLength, 8)
	if !f.holds(m.bodyStart, m.bodyLength) {
		return nil, errCut
	}
	f.at = m.bodyStart + m.bodyLength
	return m, nil
}

// nextInStream insists on the mark of the end. The format does not, but nothing else tells a whole stream from a cut one.
func (f *framing) nextInStream() (*message, error) {
	m, err := f.messageAt(f.at)
	if m != nil || err != nil {
		return m, err
	}
	err = f.fill(make([]byte, 1), f.at)
	if errors.Is(err, errCut) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return nil, refusal("more follows the end of its stream; keep each stream in a file of its own")
}

// followFooter makes next return the footer's schema, and then the dictionaries and record batches that it lists.
func (f *framing) followFooter() error {
	trailer, err := f.read(f.size-trailerSize, trailerSize)
	if err != nil {
		return err
	}
	length := footerLength(trailer)
	if length <= 0 || length > f.size-trailerSize {
		return errNoFooter
	}
	metadata, err := f.read(f.size-trailerSize-length, length)
	if err != nil {
		return err
	}

	footer := rootOf(metadata)
	starts := append(blockStarts(footer, footerDictionaries), blockStarts(footer, footerBatches)...)
	nextListed := func() (*message, error) {
		if len(starts) == 0 {
			return nil, nil
		}
		m, err := f.messageAt(starts[0])
		starts = starts[1:]
		if m == nil && err == nil {
			return nil, errNoFooter
		}
		return m, err
	}
	f.next = func() (*message, error) {
		f.next = nextListed
		return schemaMessage(footer), nil
	}
	return nil
}

// footerLength returns what the last bytes of a file say, or -1 if they are no trailer.
func footerLength(trailer []byte) int64 {
	if string(trailer[wordSize:]) != fileMagic {
		return -1
	}
	return int64(binary.LittleEndian.Uint32(trailer))
}

// skipMagic moves to a file's first message, which some writers align to 64 bytes.
func (f *framing) skipMagic() error {
	const widestAlignment = 64
	for f.at = MagicSize; f.at < widestAlignment; f.at += MagicSize {
		word, err := f.read(f.at, wordSize)
		if err != nil || string(word) == continuation {
			return err
		}
	}
	return nil
}

// nextInPipedFile reads a file as the stream within it, which need not have the mark of its end.
func (f *framing) nextInPipedFile() (*message, error) {
	word, err := f.read(f.at, wordSize)
	if err != nil {
		return nil, err
	}
	if string(word) == continuation {
		m, err := f.messageAt(f.at)
		if m != nil || err != nil {
			return m, err
		}
	}

	rest, err := io.ReadAll(io.NewSectionReader(f.stored, f.at, f.memory.LargestValue()))
	if err != nil {
		return nil, readError{err}
	}
	length := int64(len(rest)) - trailerSize
	if length <= 0 || footerLength(rest[length:]) != length {
		return nil, errNoFooter
	}
	return nil, nil
}
