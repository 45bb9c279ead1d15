package jsonl

import "encoding/binary"

// key is a key of the file being indexed.
type key struct {
	name string
	// slot is where the reader gathers its values, or -1 if they are not wanted.
	slot int32
	// checked is set if the index checks its plain values against the shape.
	checked bool
	// single is set if an object must not have it twice, though it is neither checked nor gathered.
	single bool
	// shape is nil while nothing is known of its values.
	shape *shape
	// object is the serial number of the last object that had it.
	object int64
	// next is what followed its value last.
	next step
}

func (k *key) isWanted() bool { return k.slot >= 0 || k.checked || k.single }

// step is the text from the end of one value, or an object's start, to the start of the next value.
// The zero step matches nothing.
type step struct {
	// words and masks hold up to stepBytes of text.
	words, masks        [stepBytes / 8]uint64
	size, lines, spaces int32
	// key is the number of the key in the text.
	key int32
}

const stepBytes = 32

func (s *step) learn(text []byte, lines, spaces, key int) {
	if len(text) > stepBytes {
		return
	}
	var padded, mask [stepBytes]byte
	for i, c := range text {
		padded[i], mask[i] = c, 0xff
	}
	for i := range s.words {
		s.words[i] = binary.LittleEndian.Uint64(padded[8*i:])
		s.masks[i] = binary.LittleEndian.Uint64(mask[8*i:])
	}
	s.size = int32(len(text))
	s.lines = int32(lines)
	s.spaces = int32(spaces)
	s.key = int32(key)
}

func (s *step) matches(text *[stepBytes]byte) bool {
	le := binary.LittleEndian
	return s.size != 0 && (le.Uint64(text[:])^s.words[0])&s.masks[0]|(le.Uint64(text[8:])^s.words[1])&s.masks[1]|
		(le.Uint64(text[16:])^s.words[2])&s.masks[2]|(le.Uint64(text[24:])^s.words[3])&s.masks[3] == 0
}

// keys numbers the keys of a file, or of the objects at one path in it. Two numbers come before those of real keys.
type keys struct {
	list   []key
	byName map[string]int
}

const (
	// recordStart stands before a record's first key.
	recordStart = iota
	// ignored stands for every key that is not known and does not matter.
	ignored
	firstKey
)

func (k *keys) reset(names []string) {
	k.list = append(k.list[:0], key{slot: -1}, key{slot: -1})
	k.byName = make(map[string]int, len(names))
	for _, name := range names {
		k.add(name, -1)
	}
}

func (k *keys) add(name string, slot int32) int {
	k.byName[name] = len(k.list)
	k.list = append(k.list, key{name: name, slot: slot})
	return len(k.list) - 1
}

// truncate forgets all but the first n numbers.
func (k *keys) truncate(n int) {
	if n == len(k.list) {
		return
	}
	for i := range k.list {
		k.list[i].next = (step{})
		if i >= n {
			delete(k.byName, k.list[i].name)
		}
	}
	k.list = k.list[:n]
}
