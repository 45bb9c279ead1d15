package textfile

import (
	"context"
	"errors"
	"io"
	"slices"

	"mrsql/catalog/source"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

const (
	// compression is what text is taken to shrink by, for estimates.
	compression = 4
	// LongHead is as far as a head grows to have enough rows; for the first row alone it grows further.
	LongHead = 4 << 20
)

// Head is the start of a file's text, which can be made longer.
type Head struct {
	Source text.Source
	Data   []byte
	// Final is set once Data is all of the text.
	Final bool

	options Options
	file    storage.File
	reader  io.ReadCloser
	// stream is set if the size of the file is not known.
	stream bool
	// budget is the inspection's. early, unless nil, waits for the pieces that were asked for along with the head.
	budget int
	early  func() spread
}

// OpenHead reads all of a text that fits in the inspection's budget; of a longer one, half as much.
func OpenHead(ctx context.Context, in *source.Inspection, options Options) (*Head, error) {
	return openHead(ctx, in, options, false)
}

// OpenSpreadHead is OpenHead for a caller that is likely to want the Spread too, which then costs no round trip of its own.
func OpenSpreadHead(ctx context.Context, in *source.Inspection, options Options) (*Head, error) {
	isPlain := text.TrimCompression(storage.WithoutQuery(in.File.Name)) == storage.WithoutQuery(in.File.Name)
	return openHead(ctx, in, options, isPlain && remote.Serves(in.File))
}

func openHead(ctx context.Context, in *source.Inspection, options Options, spreadEarly bool) (*Head, error) {
	file, err := in.Env.FS.Open(ctx, in.File.Name)
	if err != nil {
		return nil, err
	}
	h := &Head{options: options, file: file, stream: in.File.Stream, budget: in.Budget}
	if spreadEarly {
		h.startSpread(in.File.Size)
	}
	if err := h.start(in); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *Head) start(in *source.Inspection) error {
	var err error
	h.reader, h.Source, err = text.Describe(h.file, in.Budget, h.options.Encoding, in.Env.Memory)
	if err != nil {
		return err
	}

	if err := h.options.checkCompression(h.Source); err != nil {
		return err
	}

	size := in.Budget
	switch {
	case !h.seekable():
	case h.Source.Size > int64(size):
		size /= 2
	default:
		size = int(h.Source.Size) + 1
	}
	if err := h.Grow(size); err != nil {
		return err
	}
	return refuseBinary(in.File.Name, h.Data)
}

// seekable reports whether offsets in the text are offsets in the file.
func (h *Head) seekable() bool {
	return !h.stream && h.Source.Seekable()
}

// Grow reads on until there are size bytes, or no more.
func (h *Head) Grow(size int) error {
	had := len(h.Data)
	h.Data = slices.Grow(h.Data, size-had)[:size]
	n, err := io.ReadFull(h.reader, h.Data[had:])
	h.Data = h.Data[:had+n]
	h.Final = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if !h.Final {
		return err
	}
	if !text.Unended(h.Data) {
		return nil
	}

	// A scan leaves out a line that is still being written, and gives the notice.
	grown, err := h.Source.Grown(h.file)
	if grown {
		h.Data = text.WholeLines(h.Data)
	}
	return err
}

// Close closes the file; Data stays.
func (h *Head) Close() error {
	if h.early != nil {
		h.early() // no read may outlast the file
	}
	if h.reader == nil {
		return h.file.Close()
	}
	return errors.Join(h.reader.Close(), h.file.Close())
}

// EstimateRows scales the rows that some bytes of the text hold to the whole file.
func (h *Head) EstimateRows(rows, bytes int) float64 {
	size := float64(h.Source.Size)
	switch {
	case h.Final:
		return float64(rows)
	case h.stream && size == 0:
		size = source.StreamSize
	case h.Source.Compression != "":
		size *= compression
	}
	return max(float64(rows), size*float64(max(rows, 1))/float64(max(bytes, 1)))
}

// Input returns the part of a file that holds its rows.
func (h *Head) Input(start, lines int) text.Input {
	return text.Input{
		Source: h.Source, Start: int64(start), Lines: int64(lines),
		Footer: h.options.SkipFooter, MaxRecord: h.options.MaxLineSize,
	}
}
