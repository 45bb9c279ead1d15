package jsonl

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

// entry is a value on the tape. A string's bounds include its quotes.
type entry struct {
	start, end uint32
	slot       uint16
	kind       Kind
}

// record is a record on the tape.
type record struct {
	// lines counts the line ends before it, and entries and cuts count those up to its end.
	start, lines, entries, cuts uint32
}

// index is the text.Unlined of JSON.
type index struct {
	tokens
	request *Request
	// file is the one that root is for; of its members, the first settled are not from a guess.
	file    *File
	root    shape
	settled int
	// slots is how many paths are wanted. While discovering, every key is, in the slot of its number.
	slots       int
	discovering bool
	// slotOf holds that of each of the file's columns.
	slotOf []int
	// learned counts the shapes and nested keys that no column asked for.
	learned int
	mapKeys jsontext.Repeats
	misfit  misfit
	// narrows is set if some column uses only some of its fields. cuts then holds the members that none uses, in order.
	narrows bool
	cuts    []cut

	// nests is set once a record has had an object or an array in it. Flat records are quicker to parse than to match.
	nests    bool
	skeleton skeleton
	matching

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
		x.root.members.truncate(x.settled)
		return
	}
	x.file = f
	x.slots = 0
	x.root.members.reset(f.Keys)
	x.settled = len(x.root.members.list)
	x.learned = 0
	x.nests = false
	x.skeleton.reset()
	x.narrows = slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Used.Kind != types.Null })
	x.slotOf = make([]int, len(f.Columns))
	for i := range f.Columns {
		if f.Columns[i].Key >= 0 {
			x.slotOf[i] = x.want(&f.Columns[i])
		}
	}
}

// want has the values of a column put on the tape, and returns their slot. The reader checks those that it converts.
func (x *index) want(c *Column) int {
	k, t := x.root.members.list[firstKey+c.Key].follow(c.Whole, c.Path)
	if (c.Guessed || x.narrows) && (t.IsShaped() || t.Kind == types.Text) {
		k.expect(t).expectParts(cmp.Or(c.Used, c.Type))
	}
	if k.slot < 0 {
		k.slot = int32(x.slots)
		x.slots++
	}
	return int(k.slot)
}

// Index takes a record to reach to the start of the next. After a flaw it claims all the data, so
// that the split ends with that error.
func (x *index) Index(input int, data []byte, limit int, final bool) (end, lines int, complete bool) {
	x.use(&x.request.Files[input])
	x.tokens = tokens{data: data[:len(data)+text.Padding]}
	x.data[len(data)] = 0
	x.tape = x.tape[:0]
	x.cuts = x.cuts[:0]
	x.records = x.records[:0]
	x.problem = nil
	x.misfit = misfit{}
	x.mapKeys.Close(0)
	for end < limit {
		next := x.record(end)
		if x.misfit.what != "" {
			x.settleMisfit(end, lines)
		}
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
		x.records = append(x.records, record{uint32(end), uint32(lines), uint32(len(x.tape)), uint32(len(x.cuts))})
		end, lines = next, x.lines
	}
	return end, lines, true
}

func (x *index) record(at int) int {
	switch {
	case x.file.Bare:
		return x.bare(at)
	case x.data[at] != '{':
		return x.fail(at, "a record should start here, and be an object as the first is")
	case x.discovering || !x.nests:
		return x.object(at, &x.root, 0) // a discovered key may be forgotten, which a skeleton cannot do
	}
	return x.matchOrParse(at)
}

// bare passes over a record that is one value.
func (x *index) bare(at int) int {
	number := x.find([]byte(BareKey))
	if number < 0 {
		return number
	}

	k := &x.root.members.list[number]
	end, kind := x.keyed(at, k, 0)
	if end >= 0 && k.checked && !opens(x.data[at]) {
		end = x.check(k.shape, at, end, kind)
	}
	if end < 0 {
		return x.within(BareKey)
	}
	if k.slot >= 0 {
		x.tape = append(x.tape, entry{uint32(at), uint32(end), uint16(k.slot), kind})
	}
	return end
}

// object is the inner loop of parsing. It passes over plain strings and numbers by itself.
func (x *index) object(at int, of *shape, depth int) int {
	x.serial++
	serial := x.serial
	narrows := x.narrowsObjects(of)
	data, k := x.data, &of.members.list[recordStart]
	for number := recordStart; data[at] != '}'; {
		from := at
		if s := &k.next; s.matches((*[stepBytes]byte)(data[at:])) && data[at+int(s.size)] > ' ' {
			at, number = at+int(s.size), int(s.key)
			if s.spaces != 0 {
				x.lines += int(s.lines)
				x.spaces++
			}
		} else {
			at, number = x.nextKey(at, of, number)
			if number == recordStart {
				return at
			}
		}

		k = &of.members.list[number]
		if k.object == serial && number != ignored && (of == &x.root || k.isWanted()) {
			return x.repeated(of, k.name)
		}
		k.object = serial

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
			at, kind = x.keyed(at, k, depth+1)
		}
		if k.checked && at >= 0 && !opens(data[start]) {
			at = x.check(k.shape, start, at, kind)
		}
		if at < 0 {
			return x.within(k.name)
		}
		if k.slot >= 0 {
			x.tape = append(x.tape, entry{uint32(start), uint32(at), uint16(k.slot), kind})
		} else if narrows && !k.isWanted() {
			x.leaveOut(from, at)
		}
	}
	return at + 1
}

// nextKey parses a step that was not expected, and learns it. At the object's end, or after a flaw,
// the number is recordStart.
func (x *index) nextKey(from int, of *shape, previous int) (end, number int) {
	lines, spaces, at := x.lines, x.spaces, from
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
	name := x.unquoted(x.data[at:nameEnd+1], kind)
	if of == &x.root {
		number = x.find(name)
	} else {
		number = x.findMember(of, name)
	}
	if number < 0 {
		return -1, recordStart
	}
	of.members.list[previous].next.learn(x.data[from:end], x.lines-lines, x.spaces-spaces, number)
	return end, number
}

// find returns the number of a key, or -1 if a new one ends the scan.
func (x *index) find(name []byte) int {
	if number, known := x.root.members.byName[string(name)]; known {
		return number
	}
	file, count := x.file.Name, len(x.root.members.list)-firstKey
	switch key := string(name); {
	case x.discovering && count < delimited.MaxColumns:
		return x.root.members.add(key, int32(count))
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

func (x *index) repeated(of *shape, key string) int {
	if of != &x.root {
		return x.disprove("an object has the key %q twice", key)
	}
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
	if steps := x.misfit.steps; x.flaw == tooDeep && len(steps) > 0 {
		flaw = fmt.Sprintf("in %s, %s", strings.TrimPrefix(steps[len(steps)-1], "."), tooDeep)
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

// plain makes a value's text that of its cell, in place, and so is called once for each. It returns the cell's
// bounds within the text.
func plain(text []byte, of Kind) (start, size int, kind Kind) {
	if of == String {
		return 1, len(text) - 2, String
	}
	if of == escapedString {
		return 1, len(unescape(text[1 : len(text)-1])), String
	}
	if of == spacedNested {
		return 0, len(compact(text)), Nested
	}
	return 0, len(text), of
}

// entries returns the tape of a record.
func (x *index) entries(record int) []entry {
	if record == 0 {
		return x.tape[:x.records[0].entries]
	}
	return x.tape[x.records[record-1].entries:x.records[record].entries]
}
