package catalog

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"mrsql/internal/format"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
)

const (
	// spreadPlaces is at how many places beyond its head a large file is sampled.
	spreadPlaces = 8
	// compression is what text is taken to shrink by, for estimates.
	compression = 4
)

// head is the start of a file's text, which can be made longer.
type head struct {
	source text.Source
	data   []byte
	// final is set once data is all of the text.
	final bool

	file   storage.File
	reader io.ReadCloser
	// stream is set if the size of the file is not known.
	stream bool
}

// openHead reads all of a text that fits in the probe's budget; of a longer one, half as much.
func openHead(ctx context.Context, p *probe) (*head, error) {
	file, err := p.env.FS.Open(ctx, p.file.Name)
	if err != nil {
		return nil, err
	}
	h := &head{file: file, stream: p.file.Stream}
	if err := h.start(p); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *head) start(p *probe) error {
	var err error
	h.reader, h.source, err = text.Describe(h.file, p.options.Encoding, p.env.Memory)
	if err != nil {
		return err
	}

	size := p.budget
	switch {
	case !h.seekable():
	case h.source.Size > int64(size):
		size /= 2
	default:
		size = int(h.source.Size) + 1
	}
	if err := h.grow(size); err != nil {
		return err
	}
	return refuseBinary(p.file.Name, h.data)
}

// seekable reports whether offsets in the text are offsets in the file.
func (h *head) seekable() bool {
	return !h.stream && h.source.Compression == "" && h.source.Encoding == ""
}

// grow reads on until there are size bytes, or no more.
func (h *head) grow(size int) error {
	had := len(h.data)
	h.data = slices.Grow(h.data, size-had)[:size]
	n, err := io.ReadFull(h.reader, h.data[had:])
	h.data = h.data[:had+n]
	h.final = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if !h.final {
		return err
	}
	if !text.Unended(h.data) {
		return nil
	}

	// A scan leaves out a line that is still being written, and gives the notice.
	grown, err := h.source.Grown(h.file)
	if grown {
		h.data = text.WholeLines(h.data)
	}
	return err
}

// Close closes the file; data stays.
func (h *head) Close() error {
	if h.reader == nil {
		return h.file.Close()
	}
	return errors.Join(h.reader.Close(), h.file.Close())
}

// spread returns whole lines from places all over the rest of the file, about budget bytes in all.
// Whether a line starts a record is for the caller to judge. The last place is the file's end, if
// that is wanted.
func (h *head) spread(budget int, end bool) ([][]byte, error) {
	const smallest = 2 << 10
	size := budget / spreadPlaces
	step := (h.source.Size - int64(len(h.data))) / spreadPlaces
	if !h.seekable() || h.final || size < smallest || step < int64(size) {
		return nil, nil
	}
	places := spreadPlaces
	if !end {
		places--
	}
	pieces, failures := make([][]byte, places), make([]error, places)
	workers := 1
	if storage.Scheme(h.source.Name) != "" {
		workers = places // Each read is a round trip.
	}
	inParallel(places, workers, func(i int) {
		piece := make([]byte, size)
		n, err := h.file.ReadAt(piece, int64(len(h.data))+step*int64(i+1)-int64(size))
		if !errors.Is(err, io.EOF) {
			failures[i] = err
		}
		piece = text.WholeLines(piece[:n])
		pieces[i] = piece[text.NextLine(piece, 0):]
	})
	return pieces, cmp.Or(failures...)
}

// estimateRows scales the rows that some bytes of the text hold to the whole file.
func (h *head) estimateRows(rows, bytes int) float64 {
	size := float64(h.source.Size)
	switch {
	case h.final:
		return float64(rows)
	case h.stream:
		size = keptBytes
	case h.source.Compression != "":
		size *= compression
	}
	return max(float64(rows), size*float64(max(rows, 1))/float64(max(bytes, 1)))
}

// input returns the part of a file that holds its rows.
func (h *head) input(start, lines int, o *Options) text.Input {
	return text.Input{Source: h.source, Start: int64(start), Lines: int64(lines), Footer: o.SkipFooter, MaxRecord: o.MaxLineSize}
}

// openPipe gives an input its text if the file is a pipe, and adds to owned what must be closed.
func openPipe(ctx context.Context, env format.Env, info storage.Info, in *text.Input, owned *[]io.Closer) error {
	if !info.Stream {
		return nil
	}
	file, err := env.FS.Open(ctx, info.Name)
	if err != nil {
		return err
	}
	pipe, err := in.Text(io.NewSectionReader(file, 0, math.MaxInt64), env.Memory)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	in.Pipe, *owned = pipe, append(*owned, pipe, file)
	return nil
}
