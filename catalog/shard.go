package catalog

import (
	"context"
	"errors"
	"slices"

	"mrsql/catalog/source"
	"mrsql/internal/format/delimited"
)

// Shards cuts the table into shards of about size bytes, in order.
func (t *Table) Shards(size int64) (shards []source.Shard) {
	var open int64 // the bytes in the last shard, if it may take another file
	for i := range t.Files {
		f := &t.Files[i]
		if pieces := f.pieces(i, size); pieces != nil {
			shards = append(shards, pieces...)
			open = 0
			continue
		}
		if open == 0 || open+f.Size > size || f.Reader != t.Files[i-1].Reader {
			shards = append(shards, source.Shard{First: i})
			open = 0
		}
		shards[len(shards)-1].End = i + 1
		open += f.Size + 1
	}
	return shards
}

// pieces returns nil for a file that is small, or can be read only from its start.
func (f *File) pieces(number int, size int64) (shards []source.Shard) {
	if f.Layout == nil || f.Packed || f.Downloaded {
		return nil
	}
	division := f.Layout.Division()
	length := f.Size - division.Start
	count := (length + size/2) / size
	if count < 2 || !division.Possible {
		return nil
	}

	step := length/count + 1
	for start := division.Start; start < f.Size; start += step {
		unsure := division.Unsure && start > division.Start
		shards = append(shards, source.Shard{First: number, End: number + 1, Start: start, Stop: start + step, Unsure: unsure})
	}
	shards[0].Lines = division.Lines
	return shards
}

// Within returns the table of a shard. Its scan gives no notices and writes no rejects, but fills the report.
// Its files are the table's own, so a process that knows them by other versions may set those.
func (t *Table) Within(shard source.Shard, report *source.ShardReport) *Table {
	part := *t
	part.Files = t.Files[shard.First:shard.End]
	part.Reader = part.Files[0].Reader
	part.shard, part.report = &shard, report
	return &part
}

// Settle makes the shards of one file sure, by following its records from the first. If it cannot get
// past a record, the shard with that one takes the rest of the file, so that its scan gives the error.
func (c *Catalog) Settle(ctx context.Context, t *Table, shards []source.Shard) []source.Shard {
	shards = slices.Clone(shards)
	for i := range len(shards) - 1 {
		var report source.ShardReport
		if c.pass(ctx, t.Within(shards[i], &report)) != nil {
			shards[i].Stop = shards[len(shards)-1].Stop
			return shards[:i+1]
		}
		shards[i+1] = shards[i+1].After(shards[i], report.Seam)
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
// its shards' reports, shifted to their places in the table.
func (c *Catalog) Replay(ctx context.Context, t *Table, entries []delimited.Entry) error {
	env := c.env
	env.FS = c.fs(t.Trusted)
	for _, replayer := range readersThatAre[source.Replayer](t.Readers) {
		if err := replayer.Replay(ctx, env, t.Paths(), entries); err != nil {
			return err
		}
	}
	return nil
}
