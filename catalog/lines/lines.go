package catalog

import (
	"context"
	"errors"

	"mrsql/catalog/sniff"
	"mrsql/internal/format/delimited"
	"mrsql/internal/types"
)

const linesReader = "read_lines"

// linesAdapter reads each line as a row: delimited text with no separator, no quote and no header.
type linesAdapter struct{ delimitedAdapter }

func (linesAdapter) inspect(ctx context.Context, p *probe) (found *finding, err error) {
	h, err := openHead(ctx, p)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, h.Close()) }()
	start := sniff.SkipLines(h.data, p.options.Skip)
	for ; start == len(h.data) && !h.final; start = sniff.SkipLines(h.data, p.options.Skip) {
		if err := h.grow(2 * len(h.data)); err != nil {
			return nil, err
		}
	}
	layout := &delimitedLayout{Skip: p.options.Skip, File: delimited.File{Input: h.input(start, p.options.Skip, p.options), Width: 1}}
	body := h.data[start:]
	s := &survey{probe: p, head: h, layout: layout, pieces: [][]byte{body}}
	s.observe(nil, body, 0)
	return &finding{
		columns: []foundColumn{{name: "line", stored: types.Text.Type()}},
		rows:    h.estimateRows(s.sampled, len(body)), header: sniff.Certain, layout: layout, sample: s.sample(),
	}, nil
}
