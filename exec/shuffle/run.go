package shuffle

import (
	"mrsql/exec/spill"
	"mrsql/internal/memory"
)

// run is records in key order: blocks of a spill file, or else pages in memory. Those
// have entries if several tasks will read them; else their one reader sorts them.
type run struct {
	file   *spill.File
	blocks []block

	pages   Pages
	entries []entry
}

// block is a page's worth of whole records in a spill file.
type block struct {
	at    spill.Extent
	first bound
}

// bound is the start of a key, cut short so that the index of a run stays small.
type bound struct {
	length uint8
	start  [31]byte
}

func boundOf(key []byte) (b bound) {
	b.length = uint8(copy(b.start[:], key))
	return b
}

func (b *bound) bytes() []byte { return b.start[:b.length] }

// entryBytes is what a run in memory keeps for each record beside its pages.
const entryBytes = sortBytesPerRow / 2

func (r *run) held() int64 { return r.pages.Held + entryBytes*int64(len(r.entries)) }

// entriesIn returns those of a sorted run in memory that lie in a range.
func (r *run) entriesIn(keys Range, layout *Layout) []entry {
	from, to := keys.within(len(r.entries), func(i int) []byte { return layout.key(r.pages.At(r.entries[i].ref)) })
	return r.entries[from:to]
}

func (r *run) free(account *memory.Account) {
	account.Release(entryBytes * int64(len(r.entries)))
	r.pages.Free(account)
	r.entries = nil
}

// spillRows is how many records are looked up at once to be spilled: enough for their cache misses to overlap,
// few enough to still be cached when they are copied.
const spillRows = 256

// runWriter spills records, which come in key order, as one run.
type runWriter struct {
	layout *Layout
	run    *run
	buffer []byte
}

func (s *Shuffle) newRun(file *spill.File) runWriter {
	return runWriter{layout: s.layout, run: &run{file: file}, buffer: s.env.Memory.Page(0)}
}

func (w *runWriter) add(records []Record) error {
	for _, r := range records {
		if !hasRoom(w.buffer, len(r)) {
			if err := w.flush(); err != nil {
				return err
			}
		}
		if hasRoom(w.buffer, len(r)) {
			w.buffer = append(w.buffer, r...)
		} else if err := w.write(r); err != nil {
			return err
		}
	}
	return nil
}

func (w *runWriter) flush() error {
	if len(w.buffer) == 0 {
		return nil
	}
	full := w.buffer
	w.buffer = w.buffer[:0]
	return w.write(full)
}

func (w *runWriter) write(records []byte) error {
	at, err := w.run.file.Append(records)
	w.run.blocks = append(w.run.blocks, block{at: at, first: boundOf(w.layout.key(recordAt(records)))})
	return err
}

// spillStream writes a sorted stream to file as one run, and closes the stream.
func (s *Shuffle) spillStream(records Stream, file *spill.File) (*run, error) {
	defer records.Close()
	w := s.newRun(file)
	defer s.env.Memory.Free(w.buffer)
	err := Drain(records, func(records []Record) error {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		return w.add(records)
	})
	if err != nil {
		return nil, err
	}
	return w.run, w.flush()
}
