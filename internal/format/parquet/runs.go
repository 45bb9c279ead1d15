package parquet

import (
	"encoding/binary"
	"errors"
	"math"

	"mrsql/internal/format/packed"
)

var errShortPage = errors.New("a page has fewer values than it says")

// runs decodes the hybrid of repeats and packed bits in which levels and dictionary numbers are
// stored, a batch at a time.
type runs struct {
	data  []byte
	width uint
	// repeats is how often value is still to come; packed how many values are still packed.
	repeats, packed int
	value           int32
	// group holds eight unpacked values, of which the last held are still to come.
	group [8]int32
	held  int
}

// skipRepeats passes over the next n values, if it is plain that they all equal value.
func (r *runs) skipRepeats(n int, value int32) bool {
	if r.repeats+r.packed+r.held == 0 && r.nextRun() != nil {
		r.data = nil
	}
	if r.repeats < n || r.value != value {
		return false
	}
	r.repeats -= n
	return true
}

func (r *runs) read(dst []int32) error {
	for len(dst) > 0 {
		var n int
		switch {
		case r.held > 0:
			n = copy(dst, r.group[len(r.group)-r.held:])
			r.held -= n
		case r.repeats > 0:
			n = min(r.repeats, len(dst))
			for i := range dst[:n] {
				dst[i] = r.value
			}
			r.repeats -= n
		case min(r.packed, len(dst)) >= len(r.group):
			n = min(r.packed, len(dst)) &^ 7
			r.unpack(dst[:n])
		default:
			if err := r.refill(); err != nil {
				return err
			}
		}
		dst = dst[n:]
	}
	return nil
}

// skip passes over n values.
func (r *runs) skip(n int) error {
	for n > 0 {
		var passed int
		switch {
		case r.held > 0:
			passed = min(r.held, n)
			r.held -= passed
		case r.repeats > 0:
			passed = min(r.repeats, n)
			r.repeats -= passed
		case min(r.packed, n) >= len(r.group):
			passed = min(r.packed, n) &^ 7
			r.passPacked(passed)
		default:
			if err := r.refill(); err != nil {
				return err
			}
		}
		n -= passed
	}
	return nil
}

// refill unpacks the next group, or starts the next run.
func (r *runs) refill() error {
	if r.packed == 0 {
		return r.nextRun()
	}
	r.held = min(r.packed, len(r.group))
	r.unpack(r.group[len(r.group)-r.held:])
	return nil
}

func (r *runs) unpack(dst []int32) {
	packed.Unpack(dst, r.data, r.width)
	r.passPacked(len(dst))
}

func (r *runs) passPacked(n int) {
	r.data = r.data[(uint(n)*r.width+7)/8:]
	r.packed -= n
}

func (r *runs) nextRun() error {
	header, size := binary.Uvarint(r.data)
	if size <= 0 || header > math.MaxUint32 {
		return errShortPage
	}
	r.data = r.data[size:]
	count := int(header >> 1)
	switch {
	case header&1 == 0:
		size = int(r.width+7) / 8
		if len(r.data) < size {
			return errShortPage
		}
		var value [4]byte
		copy(value[:], r.data[:size])
		r.repeats = count
		r.value = int32(binary.LittleEndian.Uint32(value[:]))
		r.data = r.data[size:]
	case r.width == 0:
		r.repeats, r.value = 8*count, 0
	default:
		// Some writers leave out the filling of the last group.
		r.packed = min(8*count, 8*len(r.data)/int(r.width))
		if r.packed < 8*count-7 {
			r.packed = 0
			return errShortPage
		}
	}
	return nil
}

// allBelow reports whether every value is from 0 to limit-1.
func allBelow(values []int32, limit int) bool {
	var outside int64
	for _, value := range values {
		outside |= int64(limit) - 1 - int64(uint32(value))
	}
	return outside >= 0
}
