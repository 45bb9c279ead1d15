package jsonl

import "sort"

// cut is one or more members of an object that no column uses, each with the comma before it. Without
// them a value is quicker to open, and holds nothing that was not checked.
type cut struct{ start, end uint32 }

// narrowsObjects reports whether the members of a shape that are not wanted are left out.
func (x *index) narrowsObjects(of *shape) bool { return x.narrows && of.checked && !of.closed }

// leaveOut notes a member, from either side of its object's brace or from the end of the value before it.
func (x *index) leaveOut(start, end int) {
	if x.data[start] == '{' {
		start++
	}

	if last := len(x.cuts) - 1; last >= 0 && int(x.cuts[last].end) == start {
		x.cuts[last].end = uint32(end)
		return
	}
	x.cuts = append(x.cuts, cut{uint32(start), uint32(end)})
}

// cutsOf returns the cuts of a record.
func (x *index) cutsOf(record int) []cut {
	if record == 0 {
		return x.cuts[:x.records[0].cuts]
	}
	return x.cuts[x.records[record-1].cuts:x.records[record].cuts]
}

// narrowed drops, in place, the cuts within a value that starts at an offset.
func narrowed(value []byte, offset uint32, cuts []cut) []byte {
	first := sort.Search(len(cuts), func(i int) bool { return cuts[i].start >= offset })
	kept, from := value[:0], 0
	for _, c := range cuts[first:] {
		if int(c.start-offset) >= len(value) {
			break
		}
		kept = append(kept, value[from:c.start-offset]...)
		from = int(c.end - offset)

		for kept[len(kept)-1] == '{' && (value[from] == ',' || value[from] <= ' ') {
			from++
		}
	}
	return append(kept, value[from:]...)
}
