package spark

import (
	"errors"

	"mrsql/exec"
	"mrsql/exec/sequence"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// pieceBytes is about how much of a result Spark's driver holds at once.
const pieceBytes = 32 << 20

// fetchResult gives the result to Out, up to its limit.
func (l *launcher) fetchResult() error {
	limit := stage.Limit{Count: -1}
	if given := l.plan.Exchanges[stage.Result].Limit; given != nil {
		limit = *given
	}
	out, _ := sequence.Limited(l.Out, exec.Carried(l.plan, stage.Result), limit)
	for _, d := range l.exchanges[stage.Result] {
		// A partition's rows are checked before any of the next are given, as a limit may end there.
		partition, rows := 0, int64(0)
		checkUpTo := func(next int) error {
			for ; partition < next; partition, rows = partition+1, 0 {
				if err := checkRows(rows, d.rows[partition]); err != nil {
					return err
				}
			}
			return nil
		}
		for _, piece := range d.pieces() {
			err := l.Cluster.Fetch(l.ctx, piece, func(b Block) error {
				if err := checkUpTo(b.Partition()); err != nil {
					return err
				}
				rows += int64(vector.EncodedLen(b.body()))
				return out.Write(b.body())
			})
			if errors.Is(err, sequence.ErrEnough) {
				return nil
			}
			if err != nil {
				return err
			}
		}
		if err := checkUpTo(d.partitions); err != nil {
			return err
		}
	}
	return nil
}

// pieces cuts a dataset that is partitioned by task into runs of small partitions and parts of large ones.
func (d *dataset) pieces() (pieces []*Piece) {
	var open *Piece
	var held int64
	for p, bytes := range d.bytes {
		if bytes == 0 {
			continue
		}
		blocks := d.reports[p].Blocks
		if bytes > pieceBytes {
			step := max(int(int64(blocks)*pieceBytes/bytes), 1)
			for from := 0; from < blocks; from += step {
				pieces = append(pieces, &Piece{Dataset: d.id, Partitions: []int{p}, From: from, To: from + step})
			}
			open = nil
			continue
		}
		if open == nil || held+bytes > pieceBytes {
			open, held = &Piece{Dataset: d.id}, 0
			pieces = append(pieces, open)
		}
		open.Partitions = append(open.Partitions, p)
		open.To = max(open.To, blocks)
		held += bytes
	}
	return pieces
}
