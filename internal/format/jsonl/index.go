package jsonl

import (
	"bytes"
	"fmt"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
)

// entry is a value on the tape. A string's bounds include its quotes.
type entry struct {
	start, end uint32
	slot       uint16
	kind       Kind
}

// record is a record on the tape.
type record struct {
	// lines counts the line ends before it, and entries the values up to its end.
	start, lines, entries uint32
}

// index is the text.Unlined of JSON.
type index struct {
	tokens
	request *Request
	// file is the one that keys is for; of those, the first settled are not from a guess.
	file    *File
	keys    keys
	settled int
	// slots is how many keys are wanted. While discovering, every key is, in the slot of its number.
	slots       int
	discovering bool

	serial  int64
	tape    []entry
	records []record
	// problem, if not nil, gives the error of the record after the last, whose line it is told.
	problem      func(line int64) error
	problemLines int
	name         []byte
}

// nearEnd is the longest token that may be cut without that showing at the cut: a pair of escapes.
const nearEnd = 12

func (x *index) GuessStart(input int, data []byte) int {
	shape := &x.request.Files[input].Shape
	if at := bytes.Index(data, []byte(shape.Seam)); at >= 0 && shape.SeamAt > 0 {
		return at + shape.SeamAt
	}
	return len(data)
}

// use makes the keys those of a file.
func (x *index) use(f *File) {
	if x.file == f {
		x.keys.truncate(x.settled)
		return
	}
	x.file = f
	x.slots = 0
	x.keys.reset(f.Keys)
	x.settled = len(x.keys.list)
	for i := range f.Columns {
		if n := f.Columns[i].Key; n >= 0 && x.keys.list[firstKey+n].slot < 0 {
			x.keys.list[firstKey+n].slot = int32(x.slots)
			x.slots++
		}
	}
}

// Index takes a record to reach to the start of the next. After a flaw it claims all the data, so
// that the split ends with that error.
func (x *index) Index(input int, data []byte, limit int, final bool) (end, lines int, complete bool) {
	x.use(&x.request.Files[input])
	x.tokens = tokens{data: data[:len(data)+text.Padding]}
	x.data[len(data)] = 0
	x.tape = x.tape[:0]
	x.records = x.records[:0]
	x.problem = nil
	for end < limit {
		next := x.record(end)
		if next >= 0 && int64(next-end) > x.file.RecordLimit() {
			next = x.refuse(x.file.TooLong)
		} else if next >= 0 {
			next = x.separator(next, len(data), final)
		}
		switch {
		case !final && (next == len(data) || x.flaw != "" && x.flawAt+nearEnd > len(data)):
			return end, lines, false
		case next < 0:
			x.explain(data, lines)
			return len(data), x.lines, true
		}
		x.records = append(x.records, record{uint32(end), uint32(lines), uint32(len(x.tape))})
		end, lines = next, x.lines
	}
	return end, lines, true
}

func (x *index) record(at int) int {
	switch {
	case x.file.Bare:
		end, kind := x.value(at, 0)
		if n := x.find([]byte(BareKey)); n >= 0 && end >= 0 && x.keys.list[n].slot >= 0 {
			x.tape = append(x.tape, entry{uint32(at), uint32(end), 0, kind})
		}
		return end
	case x.data[at] != '{':
		return x.fail(at, "a record should start here, and be an object as the first is")
	}
	return x.object(at)
}

// object is the inner loop. It passes over plain strings and numbers by itself.
func (x *index) object(at int) int {
	x.serial++
	data, k := x.data, &x.keys.list[recordStart]
	for number := recordStart; data[at] != '}'; {
		if s := &k.next; s.matches((*[stepBytes]byte)(data[at:])) && data[at+int(s.size)] > ' ' {
			at, number = at+int(s.size), int(s.key)
			x.lines += int(s.lines)
		} else {
			at, number = x.nextKey(at, number)
			if number == recordStart {
				return at
			}
		}

		k = &x.keys.list[number]
		if k.record == x.serial && number != ignored {
			return x.repeated(k.name)
		}
		k.record = x.serial

		start, kind := at, Number
		if c := data[at]; c == '"' {
			at, kind = plainEnd(data, at+1)+1, String
			if data[at-1] != '"' {
				at, kind = x.text(at - 1)
			}
		} else if c-'0' < 10 {
			at = digitsEnd(data, at)
			if data[at] == '.' && data[at+1]-'0' < 10 {
				at = digitsEnd(data, at+1)
			}
			if c := data[at]; c != ',' && c != '}' || data[start] == '0' && data[start+1]-'0' < 10 {
				at = x.number(start)
			}
		} else {
			at, kind = x.value(at, 1)
		}
		if at < 0 {
			return at
		}
		if k.slot >= 0 {
			x.tape = append(x.tape, entry{uint32(start), uint32(at), uint16(k.slot), kind})
		}
	}
	return at + 1
}

// nextKey parses a step that was not expected, and learns it. At the record's end, or after a flaw,
// the number is recordStart.
func (x *index) nextKey(from, previous int) (end, number int) {
	lines, at := x.lines, from
	if previous == recordStart {
		at++
	}
	at = x.space(at)
	if x.data[at] == '}' {
		return at + 1, recordStart
	}
	if previous != recordStart {
		if x.data[at] != ',' {
			return x.fail(at, "a comma or } should stand here"), recordStart
		}
		at = x.space(at + 1)
	}
	end, nameEnd, kind := x.member(at)
	if end < 0 {
		return end, recordStart
	}
	name := x.data[at+1 : nameEnd]
	if kind == escapedString {
		x.name = append(x.name[:0], name...)
		name = unescape(x.name)
	}
	number = x.find(name)
	if number < 0 {
		return -1, recordStart
	}
	x.keys.list[previous].next.learn(x.data[from:end], x.lines-lines, number)
	return end, number
}

// find returns the number of a key, or -1 if a new one ends the scan.
func (x *index) find(name []byte) int {
	if number, known := x.keys.byName[string(name)]; known {
		return number
	}
	file, count := x.file.Name, len(x.keys.list)-firstKey
	switch key := string(name); {
	case x.discovering && count < delimited.MaxColumns:
		return x.keys.add(key, int32(count))
	case x.discovering:
		return x.refuse(func(int64) error {
			return fault.New(fault.Data, "%s: a table has at most %d columns, and this one has more", file, delimited.MaxColumns)
		})
	case x.request.Ignores != nil && x.request.Ignores(key):
		return ignored
	default:
		return x.refuse(func(line int64) error {
			return x.request.disproved(
				"%s, line %d: the key %q is not among those of the sampled records; "+
					"list the columns to read with read_json(…, columns = {…})", file, line, key)
		})
	}
}

func (x *index) repeated(key string) int {
	return x.refuse(func(line int64) error {
		return fault.New(fault.Data, "%s, line %d: a record has the key %q twice, so one of its values would be lost",
			x.file.Name, line, key)
	})
}

// refuse ends the split at a record whose syntax is sound.
func (x *index) refuse(problem func(line int64) error) int {
	x.problem = problem
	return -1
}

// separator passes from the end of a record to the start of the next, or to the end of the text.
func (x *index) separator(at, size int, final bool) int {
	at = x.space(at)
	if !x.file.Array {
		return at
	}
	switch x.data[at] {
	case ',':
		at = x.space(at + 1)
		if at == size && final {
			return x.fail(at, "a record should follow the comma")
		}
	case ']':
		at = x.space(at + 1)
		if at < size {
			return x.fail(at, "there is more after the end of the array")
		}
	default:
		return x.fail(at, "a comma or ] should follow the record")
	}
	return at
}

// explain sets problem for a record that failed, and which follows so many line ends.
func (x *index) explain(data []byte, lines int) {
	x.problemLines = lines
	if x.problem != nil {
		return
	}
	flaw := "the file ends inside a record or an array, so it is cut short"
	if x.flawAt < len(data)-1 {
		x.problemLines = x.lines
		flaw = fmt.Sprintf("%s: %s", x.flaw, excerpt(data, x.flawAt))
	}
	x.problem = func(line int64) error {
		return fault.New(fault.Data, "%s, line %d: malformed JSON; %s", x.file.Name, line, flaw)
	}
}

// excerpt quotes the text from an offset on. It is no longer than is always there to see, so that
// the message does not depend on the splits.
func excerpt(data []byte, at int) string {
	shown := data[at:min(at+nearEnd, len(data))]
	shown = shown[:text.LineEnd(shown, 0)]
	if len(shown) == 0 {
		return "found the end of the line"
	}
	return fmt.Sprintf("found %q", strings.ToValidUTF8(string(shown), "\ufffd"))
}

// cell returns the bounds of an entry's text, which it first makes plain. It is called once for each entry.
func (x *index) cell(e entry) (start, size int, kind Kind) {
	start, size = int(e.start), int(e.end-e.start)
	switch e.kind {
	case String:
		return start + 1, size - 2, String
	case escapedString:
		return start + 1, len(unescape(x.data[start+1 : e.end-1])), String
	case Nested:
		return start, len(compact(x.data[start:e.end])), Nested
	}
	return start, size, e.kind
}

// entries returns the tape of a record.
func (x *index) entries(record int) []entry {
	if record == 0 {
		return x.tape[:x.records[0].entries]
	}
	return x.tape[x.records[record-1].entries:x.records[record].entries]
}
