package source

import (
	"mrsql/internal/format/delimited"
	"mrsql/internal/format/text"
)

// Shard is what one task of a cluster reads of a table: the files from First up to End or, if Stop
// is not 0, the records of the one file First that start from Start up to Stop.
type Shard struct {
	First, End  int
	Start, Stop int64
	// Lines is how many lines come before Start.
	Lines int64
	// Unsure is set while Start is any offset, so that the first record is a guess and Lines unknown.
	Unsure bool
}

// After returns s as it truly starts, given the sure shard before it and that one's seam.
func (s Shard) After(before Shard, seam text.Seam) Shard {
	s.Start, s.Lines, s.Unsure = seam.Next, before.Lines+seam.Lines, false
	return s
}

// ShardReport is what the scan of a shard found out, besides its rows. It is plain data.
type ShardReport struct {
	Seam    text.Seam
	Entries []delimited.Entry
}

// Add appends the entry of a split, in place of the last one if neither has anything to tell.
func (r *ShardReport) Add(e delimited.Entry) {
	last := len(r.Entries) - 1
	if last >= 0 && e.Uneventful() && r.Entries[last].Uneventful() {
		r.Entries = r.Entries[:last]
	}
	r.Entries = append(r.Entries, e)
}

// Division says how a file is cut into shards. With the zero Division it is read as a whole.
type Division struct {
	// Possible is set if a scan can read the records that start within any range of bytes.
	Possible bool
	// Start is the offset of the first record, and Lines counts the lines before it.
	Start, Lines int64
	// Unsure is set if a scan that starts further on has to guess where a record begins.
	Unsure bool
}
