package join

import (
	"bytes"
	"slices"

	"mrsql/exec/shuffle"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// piece is as many build rows of one hash as fit in a table, neighbours in the order of the first bound.
type piece struct {
	// from and to are its blocks in the queue of build rows.
	from, to int
	// least holds its least key for each bound.
	least [][]byte
}

// pieceJoin joins the rows of one hash by their bounds, when the build rows do not fit in one table.
// It is a rangeIndex on disk, with pieces for leaves: all probe rows go down the tree together, each
// only into the halves whose least keys it meets, and carry their states from one piece to the next.
type pieceJoin struct {
	*Reducer
	bounds    []*bound
	buildRows *queue
}

// joinByBounds is joinInPasses for a join with bounds. pages holds the first build rows of the hash
// build.last, after those of some lower hashes.
func (r *Reducer) joinByBounds(pages *shuffle.Pages, build, probe *upTo) error {
	j := &pieceJoin{Reducer: r, bounds: r.prober.bounds, buildRows: r.newQueue()}
	defer j.buildRows.close()
	lower := new(shuffle.Pages)
	defer lower.Free(r.account)
	pieces, err := j.cutPieces(pages, build, lower)
	if err != nil {
		return err
	}
	if build.last > 0 {
		probe.last = build.last - 1
		table := *lower
		*lower = shuffle.Pages{}
		if err := r.withTable(&table, func() error { return r.eachBatch(probe, r.prober.Push) }); err != nil {
			return err
		}
		probe.last = build.last
	}

	waiting, passed := r.newQueue(), r.newQueue()
	defer waiting.close()
	defer passed.close()
	err = shuffle.Drain(probe, func(records []shuffle.Record) error {
		for _, record := range records {
			if err := waiting.add(record, unmatched); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := j.visit(pieces, waiting, passed); err != nil {
		return err
	}
	return r.withTable(new(shuffle.Pages), func() error {
		return passed.drain(func(records []shuffle.Record, states []byte) error { return j.pass(records, states, true) })
	})
}

// cutPieces sorts the build rows of the last hash into pieces, and moves the other rows of pages to lower.
func (j *pieceJoin) cutPieces(pages *shuffle.Pages, build *upTo, lower *shuffle.Pages) ([]piece, error) {
	// The rows to sort have a column for each bound's key, and a last one for the record.
	spec := shuffle.Spec{Sorted: true, Order: shuffle.Order{{Column: 0}}}
	for column := range len(j.bounds) + 1 {
		spec.Columns = append(spec.Columns, column)
		spec.Types = append(spec.Types, types.Text.Type())
	}
	env := shuffle.Env{Memory: j.account, NewFile: j.newFile, Workers: 1, SortBuffer: j.room}
	sorted := shuffle.New(j.prober.spec.Context, spec, env)
	defer sorted.Close()

	var first []shuffle.Record
	pages.Each(func(_ shuffle.Ref, record shuffle.Record) {
		if record.Hash() == build.last {
			first = append(first, record)
		} else {
			lower.Add(j.account, record)
		}
	})
	batch, writer := vector.NewBatch(spec.Types), sorted.NewWriter(0)
	write := func(records []shuffle.Record) error { return j.writeKeyed(writer, batch, records) }
	err := write(first)
	pages.Free(j.account)
	if err == nil {
		err = shuffle.Drain(build, write)
	}
	if err == nil {
		err = writer.Finish()
	}
	writer.Collect()
	if err == nil {
		err = sorted.Evict()
	}
	if err != nil {
		return nil, err
	}
	return j.storePieces(sorted, batch)
}

func (j *pieceJoin) writeKeyed(writer *shuffle.Writer, batch *vector.Batch, all []shuffle.Record) error {
	var key []byte
	for records := range slices.Chunk(all, j.prober.maxPairs) {
		batch.Len = len(records)
		for _, column := range batch.Columns {
			column.Reset(len(records))
		}
		for i, b := range j.bounds {
			values := b.buildValues(records)
			for row := range records {
				key = b.appendBuildKey(key[:0], values, row)
				batch.Columns[i].SetBytes(row, key)
			}
		}
		for row, record := range records {
			batch.Columns[len(j.bounds)].SetBytes(row, record)
		}
		if err := writer.Write(batch); err != nil {
			return err
		}
	}
	return nil
}

func (j *pieceJoin) storePieces(sorted *shuffle.Shuffle, batch *vector.Batch) (pieces []piece, err error) {
	var current piece
	var rows, size int64
	endPiece := func() error {
		err := j.buildRows.flush()
		current.to = j.buildRows.spool.Len()
		pieces = append(pieces, current)
		current, rows, size = piece{from: current.to}, 0, 0
		return err
	}
	keys := make([][]byte, len(j.bounds))
	stream := sorted.ReadRange(shuffle.Range{})
	defer stream.Close()
	err = shuffle.Drain(stream, func(records []shuffle.Record) error {
		sorted.Layout().DecodeBatch(batch, records)
		for row := range records {
			if rows > 0 && (TableSize(rows, size) > j.room || rows == MaxRows) {
				if err := endPiece(); err != nil {
					return err
				}
			}
			for i := range keys {
				keys[i] = batch.Columns[i].Bytes(row)
			}
			current.cover(keys)
			record := batch.Columns[len(keys)].Bytes(row)
			rows, size = rows+1, size+int64(len(record))
			if err := j.buildRows.add(record, unmatched); err != nil {
				return err
			}
		}
		return j.prober.spec.Context.Err()
	})
	if err == nil {
		err = endPiece()
	}
	return pieces, err
}

// cover lowers the piece's least keys to the given ones.
func (p *piece) cover(keys [][]byte) {
	for i, key := range keys {
		if i == len(p.least) {
			p.least = append(p.least, bytes.Clone(key))
		} else if bytes.Compare(key, p.least[i]) < 0 {
			p.least[i] = append(p.least[i][:0], key...)
		}
	}
}

// visit joins the waiting rows to some pieces, and moves them to passed.
func (j *pieceJoin) visit(pieces []piece, waiting, passed *queue) error {
	if len(pieces) == 1 {
		return j.joinPiece(pieces[0], waiting, passed)
	}
	between := j.newQueue()
	defer between.close()
	if err := j.enter(pieces[:len(pieces)/2], waiting, between); err != nil {
		return err
	}
	return j.enter(pieces[len(pieces)/2:], between, passed)
}

// enter is visit, but moves the rows that have nothing to find in the pieces straight to passed.
func (j *pieceJoin) enter(pieces []piece, waiting, passed *queue) error {
	var whole piece
	for _, p := range pieces {
		whole.cover(p.least)
	}
	entering := j.newQueue()
	defer entering.close()
	var enters []bool
	err := waiting.drain(func(records []shuffle.Record, states []byte) error {
		enters = j.mayMatch(enters[:0], whole, records, states)
		for row, record := range records {
			destination := passed
			if enters[row] {
				destination = entering
			}
			if err := destination.add(record, states[row]); err != nil {
				return err
			}
		}
		return j.prober.next(&vector.Batch{})
	})
	if err != nil {
		return err
	}
	return j.visit(pieces, entering, passed)
}

// mayMatch appends for each probe row whether it still needs matches, and meets a piece's least keys.
func (j *pieceJoin) mayMatch(may []bool, p piece, records []shuffle.Record, states []byte) []bool {
	for _, state := range states {
		may = append(may, state != matched || !testsExistence(j.prober.spec.Kind))
	}
	j.probe.Layout().DecodeBatch(j.batch, records)
	var key []byte
	for i, b := range j.bounds {
		values := b.probeValues(j.batch)
		for row := range may {
			if may[row] {
				key = b.appendProbeKey(key[:0], values, row)
				order := bytes.Compare(p.least[i], key)
				may[row] = order < 0 || order == 0 && !b.Strict
			}
		}
	}
	return may
}

func (j *pieceJoin) joinPiece(p piece, waiting, passed *queue) error {
	pages := new(shuffle.Pages)
	err := j.buildRows.read(p.from, p.to, func(records []shuffle.Record, _ []byte) error {
		for _, record := range records {
			pages.Add(j.account, record)
		}
		return nil
	})
	if err != nil {
		pages.Free(j.account)
		return err
	}
	return j.withTable(pages, func() error {
		return waiting.drain(func(records []shuffle.Record, states []byte) error {
			if err := j.pass(records, states, false); err != nil {
				return err
			}
			for row, record := range records {
				if err := passed.add(record, j.prober.states[row]); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (j *pieceJoin) pass(records []shuffle.Record, states []byte, final bool) error {
	j.probe.Layout().DecodeBatch(j.batch, records)
	return j.prober.pass(j.batch, states, final)
}
