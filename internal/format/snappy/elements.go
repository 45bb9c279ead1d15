package snappy

// The kinds of element, in the low two bits of a tag.
const (
	literal = iota
	copy1
	copy2
	copy4
)

// longestInTag is the longest literal whose length is in its tag.
const longestInTag = 60

// decoder is a block of which so many bytes have been read and written.
type decoder struct {
	dst, src      []byte
	written, read int
}

// decode reports whether all the remaining elements are valid. It stops at the first that is not.
func (d *decoder) decode(content Content) bool {
	valid := d.decodeSIMD(content)
	for valid && d.read < len(d.src) {
		valid = d.element()
	}
	return valid
}

// element decodes the next element, and reports whether it is valid.
func (d *decoder) element() bool {
	tag := int(d.src[d.read])
	d.read++
	length := tag>>2 + 1

	switch tag & 3 {
	case literal:
		if length <= longestInTag {
			return d.literal(length)
		}
		stated, ok := d.number(length - longestInTag)
		return ok && d.literal(stated+1)
	case copy1:
		low, ok := d.number(1)
		return ok && d.repeat(tag>>5<<8|low, tag>>2&7+4)
	case copy2:
		offset, ok := d.number(2)
		return ok && d.repeat(offset, length)
	default:
		offset, ok := d.number(4)
		return ok && d.repeat(offset, length)
	}
}

// number reads a little-endian number of so many bytes.
func (d *decoder) number(size int) (n int, ok bool) {
	if size > len(d.src)-d.read {
		return 0, false
	}
	for i, b := range d.src[d.read:][:size] {
		n |= int(b) << (8 * i)
	}
	d.read += size
	return n, true
}

func (d *decoder) literal(length int) bool {
	if length > len(d.src)-d.read || length > len(d.dst)-d.written {
		return false
	}
	copy(d.dst[d.written:], d.src[d.read:][:length])
	d.read += length
	d.written += length
	return true
}

func (d *decoder) repeat(offset, length int) bool {
	if offset == 0 || offset > d.written || length > len(d.dst)-d.written {
		return false
	}
	from, end := d.written-offset, d.written+length
	for d.written < end {
		d.written += copy(d.dst[d.written:end], d.dst[from:d.written])
	}
	return true
}
