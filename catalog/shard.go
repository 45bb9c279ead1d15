package catalog

import (
	"context"
	"errors"
	"slices"

	"mrsql/internal/format"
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

// ShardReport is what the scan of a shard found out, besides its rows. It is plain data.
type ShardReport struct {
	Seam    text.Seam
	Entries []delimited.Entry
}

func (w *ShardReport) add(e delimited.Entry) {
	if last := len(w.Entries) - 1; last >= 0 && e.Uneventful() && w.Entries[last].Uneventful() {
		w.Entries = w.Entries[:last]
	}
	w.Entries = append(w.Entries, e)
}

// Shards cuts the table into shards of about size bytes, in order.
func (t *Table) Shards(size int64) (shards []Shard) {
	var open int64 // the bytes in the last shard, if it may take another file
	for i := range t.Files {
		f := &t.Files[i]
		if pieces := f.pieces(i, size); pieces != nil {
			shards, open = append(shards, pieces...), 0
			continue
		}
		if open == 0 || open+f.Size > size || f.Reader != t.Files[i-1].Reader {
			shards, open = append(shards, Shard{First: i}), 0
		}
		shards[len(shards)-1].End, open = i+1, open+f.Size+1
	}
	return shards
}

// pieces returns nil for a file that is small, or can be read only from its start.
func (f *File) pieces(number int, size int64) (shards []Shard) {
	var in text.Input
	switch layout := f.Layout.(type) {
	case *delimitedLayout:
		in = layout.File.Input
	case *jsonLayout:
		if in = layout.File.Input; layout.File.Array {
			return nil
		}
	}
	count := (f.Size - in.Start + size/2) / size
	if count < 2 || in.Compression != "" || in.Encoding != "" {
		return nil
	}
	step := (f.Size-in.Start)/count + 1
	for start := in.Start; start < f.Size; start += step {
		shards = append(shards, Shard{First: number, End: number + 1, Start: start, Stop: start + step, Unsure: in.Name != "" && start > in.Start})
	}
	shards[0].Lines = in.Lines
	return shards
}

// After returns p as it truly starts, given the sure shard before it and that one's seam.
func (p Shard) After(before Shard, seam text.Seam) Shard {
	p.Start, p.Lines, p.Unsure = seam.Next, before.Lines+seam.Lines, false
	return p
}

// Within returns the table of a shard. Its scan gives no notices and writes no rejects, but tells w.
// Its files are the table's own, so a process that knows them by other versions may set those.
func (t *Table) Within(p Shard, w *ShardReport) *Table {
	part := *t
	part.Files, part.Reader, part.shard, part.witness = t.Files[p.First:p.End], t.Files[p.First].Reader, &p, w
	return &part
}

// narrow makes the input of a file that of the table's shard, if it has one.
func (t *Table) narrow(in *text.Input, f *File) {
	if p := t.shard; p != nil {
		in.Identity = f.Identity
		if in.Size == f.Size { // else it grew between its listing and its inspection
			in.Version = f.Version
		}
		if p.Stop != 0 {
			in.Start, in.Stop, in.Lines, in.Unsure = p.Start, p.Stop, p.Lines, p.Unsure
		}
	}
}

// witnessed makes a scan of text tell its seam when it is closed, if the table is a shard.
func (t *Table) witnessed(scan format.Scan) format.Scan {
	if t.shard == nil {
		return scan
	}
	return seamedScan{scan, t.witness}
}

type seamedScan struct {
	format.Scan
	witness *ShardReport
}

func (s seamedScan) Close() error {
	s.witness.Seam = s.Scan.(interface{ Seam() text.Seam }).Seam()
	return s.Scan.Close()
}

// Settle makes the shards of one file sure, by following its records from the first. If it cannot get
// past a record, the shard with that one takes the rest of the file, so that its scan gives the error.
func (c *Catalog) Settle(ctx context.Context, t *Table, shards []Shard) []Shard {
	shards = slices.Clone(shards)
	for i := range len(shards) - 1 {
		var w ShardReport
		if c.pass(ctx, t.Within(shards[i], &w)) != nil {
			shards[i].Stop = shards[len(shards)-1].Stop
			return shards[:i+1]
		}
		shards[i+1] = shards[i+1].After(shards[i], w.Seam)
	}
	return shards
}

// pass finds the records of a table, and reads nothing in them.
func (c *Catalog) pass(ctx context.Context, t *Table) error {
	scan, err := c.Scan(ctx, t, nil)
	if err != nil {
		return err
	}
	for r, more := scan.NewReader(), true; more && err == nil; {
		_, more, err = r.Claim(ctx)
	}
	return errors.Join(err, scan.Close())
}

// Replay gives the notices and writes the rejects that one scan of the table would, from the entries of
// its shards' witnesses, shifted to their places in the table.
func (c *Catalog) Replay(ctx context.Context, t *Table, entries []delimited.Entry) error {
	request := delimited.Request{Files: make([]delimited.File, len(t.Files))}
	for i := range t.Files {
		request.Files[i].Name = t.Files[i].Name
	}
	if t.Options.Rejects == "" {
		return delimited.Replay(request, entries, c.env.Notify)
	}
	rejects, err := createRejects(ctx, c.fs(t.Trusted), t)
	if err != nil {
		return err
	}
	defer rejects.draft.Discard()
	request.Reject = rejects.add
	if err := delimited.Replay(request, entries, c.env.Notify); err != nil {
		return err
	}
	return rejects.commit()
}
