package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/compress"
)

// oldLZ4 reads the deprecated codec LZ4. Its pages are in Hadoop's frames, but for those of early
// versions of parquet-cpp, which are one raw block; nothing in the file says which.
type oldLZ4 struct{ compress.Codec }

// Decode fills dst, whose length is the page's.
func (c oldLZ4) Decode(dst, src []byte) ([]byte, error) {
	if c.decodeFrames(dst, src) {
		return dst, nil
	}
	return c.Codec.Decode(dst, src)
}

// decodeFrames reports whether src was frames that fill dst. A frame is a raw block after its two sizes.
func (c oldLZ4) decodeFrames(dst, src []byte) bool {
	const headerSize = 8
	for len(src) >= headerSize {
		plainSize := int(binary.BigEndian.Uint32(src))
		storedSize := int(binary.BigEndian.Uint32(src[4:]))
		src = src[headerSize:]
		if plainSize > len(dst) || storedSize > len(src) {
			return false
		}

		plain, err := c.Codec.Decode(dst, src[:storedSize])
		if err != nil || len(plain) != plainSize {
			return false
		}
		copy(dst, plain)
		dst, src = dst[plainSize:], src[storedSize:]
	}
	return len(src) == 0 && len(dst) == 0
}
