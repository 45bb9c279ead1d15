package shuffle

import (
	"slices"

	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// Writer takes the rows of one worker.
type Writer struct {
	shuffle *Shuffle
	account *memory.Account
	worker  int

	// partitions hold what has not been spilled in their pages and tails, and count all.
	partitions []partition
	tails      []tail
	summary    Summary
	// buffered and sortRoom are the bytes of the records in memory, and those reserved to sort them.
	buffered, sortRoom int64
	spilled            bool
	sorter             sorter
	keys               sortKeys

	columns, keyColumns []*vector.Vector
	texts               []text
	hashes              []uint64
	sizes               []int
	targets             []int32
	stripe              [stripeRows]Record
}

// NewWriter returns a writer for one of Env.Workers. After its last row come Finish and Collect.
func (s *Shuffle) NewWriter(worker int) *Writer {
	return &Writer{
		shuffle: s, account: s.env.Memory, worker: worker,
		partitions: make([]partition, len(s.partitions)),
		tails:      make([]tail, len(s.partitions)),
		summary:    emptySummary(),
		sorter:     sorter{layout: s.layout},
		keys:       newSortKeys(&s.spec),
	}
}

// Begin starts the rows of a task. A writer's tasks come in ascending order.
func (w *Writer) Begin(task int) { w.keys.sequence = uint64(task) << rowBits }

func pick(picked []*vector.Vector, b *vector.Batch, positions []int) []*vector.Vector {
	picked = picked[:0]
	for _, position := range positions {
		picked = append(picked, b.Columns[position])
	}
	return picked
}

// Write adds rows, and spills if it must.
func (w *Writer) Write(b *vector.Batch) error {
	spec := &w.shuffle.spec
	b = w.keys.dropLate(b)
	w.keyColumns = pick(w.keyColumns, b, spec.Keys)
	w.hashes = vector.Resize(w.hashes, b.Len)
	vector.Hash(w.hashes, w.keyColumns)
	if spec.Sorted {
		b = w.keys.build(b, w.hashes)
	} else {
		w.noteKeys()
	}
	w.columns = pick(w.columns, b, spec.Columns)
	w.texts = w.shuffle.layout.texts(w.texts[:0], w.columns)
	w.sizes = vector.Resize(w.sizes, b.Len)
	w.shuffle.layout.measure(w.sizes, w.columns)
	if err := w.count(); err != nil {
		return err
	}
	w.route()
	for first := 0; first < b.Len; first += stripeRows {
		w.place(w.stripe[:min(stripeRows, b.Len-first)], first)
	}
	if spec.Keep > 0 && int64(w.rowsIn(0))/2 >= max(spec.Keep, minPrunedRows) {
		w.prune()
	}
	if w.isFull() {
		return w.spill()
	}
	return nil
}

// count adds the sort keys to the measured sizes, and those to the summary.
func (w *Writer) count() error {
	if w.shuffle.spec.Sorted {
		for i, key := range w.keys.places {
			w.sizes[i] += key.end - key.start
		}
	}
	total, longest := 0, 0
	for _, size := range w.sizes {
		total, longest = total+size, max(longest, size)
	}
	w.buffered += int64(total)
	w.summary.Rows += int64(len(w.sizes))
	w.summary.Bytes += int64(total)
	w.summary.Longest = max(w.summary.Longest, longest)
	return w.account.CheckValue("one row", int64(longest))
}

// noteKeys adds the keys of a hashed shuffle to the summary.
func (w *Writer) noteKeys() {
	for _, v := range w.keyColumns {
		w.summary.NullKeys = w.summary.NullKeys || slices.Contains(v.Nulls, true)
	}
	if len(w.keyColumns) > 0 {
		low, high := w.summary.Min, w.summary.Max
		for _, word := range w.keyColumns[0].Words {
			low, high = min(low, word), max(high, word)
		}
		w.summary.Min, w.summary.Max = low, high
	}
}

// isFull reserves what sorting would take, and reports whether to spill. A
// writer that holds little goes on, as a tiny run would free nothing.
func (w *Writer) isFull() bool {
	var largest, all int64
	for i := range w.tails {
		rows := int64(w.rowsIn(i))
		largest, all = max(largest, rows), all+rows
	}
	if !w.shuffle.spec.Sorted {
		all = largest // no other partition's entries are kept
	}
	const withHeadroom = entryBytes + entryBytes/8 // as memory.Resize leaves
	if more := (largest+all)*withHeadroom - w.sortRoom; more > 0 {
		w.account.Reserve(more)
		w.sortRoom += more
	}
	env := &w.shuffle.env
	if env.SortBuffer > 0 && w.buffered >= env.SortBuffer {
		return true
	}
	limit := w.account.Limit()
	return w.account.Used() > limit && w.buffered+w.sortRoom >= limit/8/int64(env.Workers)
}

// spill sorts each partition and writes it as a run.
func (w *Writer) spill() error {
	w.spilled, w.buffered = true, 0
	w.closeTails()
	for i := range w.partitions {
		p := &w.partitions[i]
		if p.pages.Rows == 0 {
			continue
		}
		sorted := &entryStream{pages: &p.pages, entries: w.sorted(p), batchRows: spillRows}
		r, err := w.shuffle.spillStream(sorted, w.shuffle.file(w.worker))
		if err != nil {
			return err
		}
		p.runs = append(p.runs, r)
		p.rows += int64(p.pages.Rows)
		p.bytes += p.pages.Bytes
		p.pages.Free(w.account)
	}
	return nil
}

// sorted returns the entries of a partition in order, without those past Spec.Keep.
func (w *Writer) sorted(p *partition) []entry {
	entries := w.sorter.sort(&p.pages)
	if keep := w.shuffle.spec.Keep; keep > 0 && int64(len(entries)) >= keep {
		entries = entries[:keep]
		w.keys.setLast(w.shuffle.layout.key(p.pages.At(entries[keep-1].ref)))
	}
	return entries
}

// minPrunedRows keeps a small top-N from sorting after every few rows.
const minPrunedRows = 512

// prune keeps only the first Spec.Keep records.
func (w *Writer) prune() {
	w.closeTails()
	p := &w.partitions[0]
	var kept Pages
	for _, e := range w.sorted(p) {
		kept.Add(w.account, p.pages.At(e.ref))
	}
	p.pages.Free(w.account)
	p.pages, w.buffered = kept, kept.Bytes
}

// Finish makes a run of what is left, where one is needed. Writers finish in parallel.
func (w *Writer) Finish() error {
	if w.spilled {
		return w.spill()
	}
	w.closeTails()
	for i := range w.partitions {
		if p := &w.partitions[i]; w.shuffle.spec.Sorted && p.pages.Rows > 0 {
			p.rows += int64(p.pages.Rows)
			p.bytes += p.pages.Bytes
			p.runs = append(p.runs, &run{pages: p.pages})
			p.pages = Pages{}
		}
	}
	return nil
}

// Collect hands the writer's records to the shuffle, and returns their summary. It is called once,
// also after an error, and for one writer at a time.
func (w *Writer) Collect() Summary {
	s := w.shuffle
	w.closeTails()
	for i := range w.partitions {
		from, to := &w.partitions[i], &s.partitions[i]
		to.pages.Join(&from.pages)
		to.runs = append(to.runs, from.runs...)
		to.rows += from.rows + int64(from.pages.Rows)
		to.bytes += from.bytes + from.pages.Bytes
	}
	s.summary.add(w.summary)
	s.spilled = s.spilled || w.spilled
	w.account.Release(w.sortRoom)
	return w.summary
}
