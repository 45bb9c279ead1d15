package text

import (
	"bufio"
	"math/bits"

	"github.com/klauspost/compress/zstd"

	"mrsql/internal/memory"
)

const (
	// usualWindow is the most that zstd uses without --long or --ultra, and xz up to its usual level. Every budget affords it.
	usualWindow = 8 << 20
	// longestWindow is that of --long=31.
	longestWindow = 2 << 30

	blockHeaderSize = 3
	checksumSize    = 4
	runLengthBlock  = 1
)

// zstdFrames passes a zstd stream on to its decoder, and keeps that within the memory budget.
//
// A decoder holds as much past text as a frame's header asks for, which is its window. Writers ask
// for far more than they use: `zstd --long=30` on a pipe asks for 1 GB, however short the text. So a
// header that asks for too much is rewritten. If the frame then does refer further back, the decoder
// fails; it cannot give a wrong text.
type zstdFrames struct {
	stored *bufio.Reader
	memory *memory.Account
	// affordable is the longest window that a header may keep, a power of two.
	affordable int64

	// reserved is the longest window so far, as the decoder keeps its buffer from frame to frame.
	reserved int64
	// refused is the window that the present frame asked for in vain, or 0.
	refused int64

	// header holds what is yet to be passed on of a frame's header, and then body counts the stored bytes that follow as they are.
	header []byte
	body   int64
	// inFrame is set while blocks follow.
	inFrame     bool
	hasChecksum bool
}

func newZstdFrames(stored *bufio.Reader, account *memory.Account, room int64) *zstdFrames {
	return &zstdFrames{stored: stored, memory: account, affordable: affordableWindow(room)}
}

// affordableWindow returns the power of two that fits the room.
func affordableWindow(room int64) int64 {
	room = min(max(room, usualWindow), longestWindow)
	return int64(1) << (bits.Len64(uint64(room)) - 1)
}

func (z *zstdFrames) Read(p []byte) (int, error) {
	if len(z.header) == 0 && z.body == 0 {
		if err := z.advance(); err != nil {
			return 0, err
		}
	}

	if len(z.header) > 0 {
		n := copy(p, z.header)
		z.header = z.header[n:]
		return n, nil
	}

	n, err := z.stored.Read(p[:min(int64(len(p)), z.body)])
	z.body -= int64(n)
	return n, unexpected(err)
}

func (z *zstdFrames) advance() error {
	if z.inFrame {
		return z.startBlock()
	}
	return z.startFrame()
}

// startFrame returns io.EOF after the last.
func (z *zstdFrames) startFrame() error {
	start, err := z.stored.Peek(zstd.HeaderMaxSize)
	if len(start) == 0 {
		return err
	}

	var frame zstd.Header
	if err := frame.Decode(start); err != nil {
		return err
	}
	if frame.Skippable {
		z.body = int64(frame.HeaderSize) + int64(frame.SkippableSize)
		return nil
	}
	z.inFrame, z.hasChecksum = true, frame.HasCheckSum

	window := frame.WindowSize
	if frame.SingleSegment {
		window = frame.FrameContentSize
	}
	if window <= uint64(z.affordable) {
		z.reserve(int64(window))
		z.refused = 0
		z.body = int64(frame.HeaderSize)
		return nil
	}

	z.reserve(z.affordable)
	z.refused = int64(min(window, 1<<62))
	return z.shortenWindow(frame)
}

func (z *zstdFrames) shortenWindow(frame zstd.Header) error {
	if _, err := z.stored.Discard(frame.HeaderSize); err != nil {
		return err
	}
	frame.SingleSegment = false
	frame.WindowSize = uint64(z.affordable)

	var err error
	z.header, err = frame.AppendTo(nil)
	return err
}

// startBlock follows RFC 8878, 3.1.1.2: a bit that marks the last block, two for its type, and its size.
func (z *zstdFrames) startBlock() error {
	start, err := z.stored.Peek(blockHeaderSize)
	if err != nil {
		return unexpected(err)
	}

	fields := int64(start[0]) | int64(start[1])<<8 | int64(start[2])<<16
	last, blockType, size := fields&1 == 1, fields>>1&3, fields>>3
	if blockType == runLengthBlock {
		size = 1
	}

	z.body = blockHeaderSize + size
	z.inFrame = !last
	if last && z.hasChecksum {
		z.body += checksumSize
	}
	return nil
}

func (z *zstdFrames) reserve(window int64) {
	if window > z.reserved {
		z.memory.Reserve(window - z.reserved)
		z.reserved = window
	}
}

func (z *zstdFrames) release() {
	z.memory.Release(z.reserved)
	z.reserved = 0
}
