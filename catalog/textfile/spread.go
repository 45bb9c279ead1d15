package textfile

import (
	"cmp"
	"errors"
	"io"
	"sync"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format/text"
)

const (
	// spreadPlaces is at how many places beyond its head a large file is sampled, with 1/spreadShare of the budget.
	spreadPlaces, spreadShare = 8, 4
	smallestPiece             = 2 << 10
)

// spread is whole lines from even places between two offsets. It has no pieces if those are too close.
type spread struct {
	from, to int64
	pieces   [][]byte
	err      error
}

// Spread returns whole lines from places all over the rest of the file. Whether a line starts a record
// is for the caller to judge. The last place is the file's end, if that is wanted.
func (h *Head) Spread(end bool) ([][]byte, error) {
	if !h.seekable() || h.Final {
		return nil, nil
	}
	var s spread
	if h.early != nil {
		s = h.early()
	}
	if from, to := int64(len(h.Data)), h.Source.Size; s.from != from || s.to != to {
		s = h.readSpread(from, to, h.Source.Remote)
	}
	if !end && len(s.pieces) > 0 {
		return s.pieces[:len(s.pieces)-1], s.err
	}
	return s.pieces, s.err
}

// startSpread fetches the pieces that will be wanted of a remote file if its head need not grow.
func (h *Head) startSpread(size int64) {
	if size <= int64(h.budget) {
		return
	}
	h.early = sync.OnceValue(func() spread { return h.readSpread(int64(h.budget/2), size, true) })
	go h.early()
}

func (h *Head) readSpread(from, to int64, isRemote bool) spread {
	s := spread{from: from, to: to}
	size := int64(h.budget / spreadShare / spreadPlaces)
	step := (to - from) / spreadPlaces
	if size < smallestPiece || step < size {
		return s
	}

	workers := 1
	if isRemote {
		workers = spreadPlaces // Each read is a round trip.
	}
	s.pieces = make([][]byte, spreadPlaces)
	failures := make([]error, spreadPlaces)
	source.InParallel(spreadPlaces, workers, func(i int) {
		defer fault.Recover(&failures[i])
		piece := make([]byte, size)
		n, err := h.file.ReadAt(piece, from+step*int64(i+1)-size)
		if !errors.Is(err, io.EOF) {
			failures[i] = err
		}
		piece = text.WholeLines(piece[:n])
		s.pieces[i] = piece[text.NextLine(piece, 0):]
	})
	s.err = cmp.Or(failures...)
	return s
}
