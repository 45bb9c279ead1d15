package write

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"mrsql/catalog"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
	"mrsql/sql/tree"
)

// successName is the empty file that marks a folder as a job's complete output.
const successName = "_SUCCESS"

// partitioned writes rows that come sorted by their partition columns, so one file is open at a time.
//
// Its chunks are pairs of sections, each with its length before it: a folder's name, and rows for that
// folder in the files' format.
type partitioned struct {
	target  string
	folder  storage.FolderDraft
	options output.Options
	fields  []vector.Field
	// keys and kept are the columns that name folders, and those that go into files.
	keys, kept []int
	keptFields []vector.Field
	encoder    format.Writer

	current *file
	// parts counts each folder's files. Values that sort as equal may be spelled differently, as 0
	// and -0 are, so a folder can come up again.
	parts map[string]int
}

func newPartitioned(ctx context.Context, fsys storage.FS, c *tree.Copy, fields []vector.Field, options output.Options, inputs []*catalog.Table) (Draft, error) {
	p := &partitioned{target: c.Path, options: options, fields: fields, keys: c.PartitionBy, parts: map[string]int{}}
	for i, field := range fields {
		if !slices.Contains(p.keys, i) {
			p.kept, p.keptFields = append(p.kept, i), append(p.keptFields, field)
		}
	}
	if len(p.kept) == 0 {
		return nil, fault.New(fault.Query, "PARTITION_BY names every column, which leaves none for the files; select one more")
	}
	var err error
	if p.encoder, err = output.New(io.Discard, p.keptFields, options); err != nil {
		return nil, inSQL(err)
	}
	existing, err := mayReplace(ctx, fsys, c, inputs)
	if err != nil {
		return nil, err
	}
	if p.folder, err = fsys.CreateFolder(ctx, c.Path, existing); err != nil {
		return nil, refusal(c.Path, err)
	}
	return p, nil
}

func (p *partitioned) Encode(dst []byte, b *vector.Batch) (_ []byte, err error) {
	kept := &vector.Batch{Len: b.Len}
	for _, i := range p.kept {
		kept.Columns = append(kept.Columns, b.Columns[i])
	}
	rows := vector.NewBatch(vector.TypesOf(p.keptFields))
	for from, to := 0, 0; from < b.Len; from = to {
		for to++; to < b.Len && p.samePartition(b, from, to); {
			to++
		}
		start := len(dst)
		dst = endSection(p.appendFolder(beginSection(dst), b, from), start)
		rows.Slice(kept, from, to)
		start = len(dst)
		if dst, err = p.encoder.Encode(beginSection(dst), rows); err != nil {
			return nil, err
		}
		dst = endSection(dst, start)
	}
	return dst, nil
}

func (p *partitioned) samePartition(b *vector.Batch, i, j int) bool {
	for _, key := range p.keys {
		if !vector.Same(b.Columns[key], i, b.Columns[key], j) {
			return false
		}
	}
	return true
}

func (p *partitioned) appendFolder(dst []byte, b *vector.Batch, row int) []byte {
	for _, key := range p.keys {
		dst = append(append(dst, catalog.FolderName(p.fields[key].Name, b.Columns[key].Value(row))...), '/')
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
	if err := p.endFile(); err != nil {
		return err
	}
	draft, err := p.folder.Create(fmt.Sprintf("%spart-%05d%s", folder, p.parts[folder], extension(p.options)))
	if err != nil {
		return err
	}
	p.parts[folder]++
	p.current, err = newFile(folder, draft, p.keptFields, p.options)
	return err
}

func extension(o output.Options) string {
	switch o.Format {
	case "parquet", "arrow":
		return "." + o.Format // they compress inside the file
	case "markdown":
		o.Format = "md"
	}
	return "." + o.Format + map[string]string{"gzip": ".gz", "zstd": ".zst"}[o.Compression]
}

func (p *partitioned) endFile() error {
	if p.current == nil {
		return nil
	}
	return p.current.Close()
}

func (p *partitioned) Close() error {
	if err := p.endFile(); err != nil {
		return err
	}
	success, err := p.folder.Create(successName)
	if err != nil {
		return err
	}
	defer success.Discard()
	if err := success.Commit(); err != nil {
		return err
	}
	return refusal(p.target, p.folder.Commit())
}

func (p *partitioned) Discard() {
	if p.current != nil {
		p.current.Discard()
	}
	p.folder.Discard()
}
