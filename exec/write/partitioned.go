package write

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"mrsql/catalog"
	"mrsql/catalog/formats"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Layout is the form of a partitioned output. It is plain data.
type Layout struct {
	Options output.Options
	Fields  []types.Field
	// Keys are the columns that name folders.
	Keys []int
}

// partitioned writes rows that come sorted by their partition columns, so one file is open at a time.
//
// Its chunks are pairs of sections, each with its length before it: a folder's name, and rows for that
// folder in the files' format.
type partitioned struct {
	Layout
	// create starts the next file of a folder, whose name ends in a slash.
	create func(folder string) (storage.Draft, error)
	// kept are the columns that go into files.
	kept       []int
	keptFields []types.Field
	encoder    format.Writer

	current *file
	// notify, if not nil, is told of the first folder that has an empty value.
	notify func(string)
}

func newPartitioned(l Layout) (*partitioned, error) {
	p := &partitioned{}
	return p, p.setLayout(l)
}

// setLayout must be called before any row is encoded.
func (p *partitioned) setLayout(l Layout) error {
	p.Layout, p.kept, p.keptFields = l, nil, nil
	for i, field := range l.Fields {
		if !slices.Contains(l.Keys, i) {
			p.kept, p.keptFields = append(p.kept, i), append(p.keptFields, field)
		}
	}
	var err error
	p.encoder, err = formats.NewWriter(io.Discard, p.keptFields, l.Options)
	return inSQL(err)
}

func (p *partitioned) noteEmptyValue(folder string) {
	if p.notify == nil || !strings.Contains(folder, "=/") {
		return
	}
	p.notify("the folder " + folder + " stands for the empty string, which Spark cannot read; " +
		"nullif(column, '') writes it as NULL")
	p.notify = nil
}

// BufferSize is that of one file, as only one is open at a time.
func (p *partitioned) BufferSize() int64 { return format.BufferSize(p.encoder) }

func (p *partitioned) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	kept := &vector.Batch{Len: b.Len}
	for _, i := range p.kept {
		kept.Columns = append(kept.Columns, b.Columns[i])
	}
	rows := vector.NewBatch(types.Of(p.keptFields))
	for from, to := 0, 0; from < b.Len; from = to {
		for to++; to < b.Len && p.samePartition(b, from, to); {
			to++
		}
		start := len(dst)
		dst = endSection(p.appendFolder(beginSection(dst), b, from), start)
		rows.Slice(kept, from, to)
		start = len(dst)
		dst, err = p.encoder.Encode(beginSection(dst), rows)
		if err != nil {
			return nil, err
		}
		dst = endSection(dst, start)
	}
	return dst, nil
}

func (p *partitioned) samePartition(b *vector.Batch, i, j int) bool {
	for _, key := range p.Keys {
		if !vector.Same(b.Columns[key], i, b.Columns[key], j) {
			return false
		}
	}
	return true
}

func (p *partitioned) appendFolder(dst []byte, b *vector.Batch, row int) []byte {
	for _, key := range p.Keys {
		dst = append(append(dst, catalog.FolderName(p.Fields[key].Name, b.Columns[key].Value(row))...), '/')
	}
	return dst
}

const lengthBytes = 8

func beginSection(dst []byte) []byte { return binary.LittleEndian.AppendUint64(dst, 0) }

func endSection(dst []byte, start int) []byte {
	binary.LittleEndian.PutUint64(dst[start:], uint64(len(dst)-start-lengthBytes))
	return dst
}

func cutSection(chunk []byte) (section, rest []byte) {
	end := lengthBytes + binary.LittleEndian.Uint64(chunk)
	return chunk[lengthBytes:end], chunk[end:]
}

func (p *partitioned) Write(chunk []byte) error {
	for len(chunk) > 0 {
		var folder, rows []byte
		folder, chunk = cutSection(chunk)
		rows, chunk = cutSection(chunk)
		if p.current == nil || p.current.name != string(folder) {
			if err := p.startFile(string(folder)); err != nil {
				return err
			}
		}
		if err := p.current.Write(rows); err != nil {
			return err
		}
	}
	return nil
}

func (p *partitioned) startFile(folder string) error {
	if err := p.Close(); err != nil {
		return err
	}
	draft, err := p.create(folder)
	if err != nil {
		return err
	}
	p.current, err = newFile(folder, draft, p.keptFields, p.Options)
	return err
}

// Close ends the file that is open.
func (p *partitioned) Close() error {
	if p.current == nil {
		return nil
	}
	return p.current.Close()
}

func (p *partitioned) Discard() {
	if p.current != nil {
		p.current.Discard()
	}
}
