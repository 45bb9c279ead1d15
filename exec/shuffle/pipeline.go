package shuffle

import (
	"context"

	"mrsql/internal/fault"
)

// pipeline reads a stream on a goroutine of its own, some batches ahead of its reader. The stream's records must
// stay valid when it moves on, as those in memory do.
type pipeline struct {
	// The buffers go round from empty to full, to held and back. Each channel has room for all.
	empty, full chan []Record
	held        []Record
	stop        context.CancelFunc
	// err is set before full is closed.
	err error
}

// pipelineBatches is enough for neither side to sleep after every batch.
const pipelineBatches = 16

func newPipeline(ctx context.Context, source Stream) *pipeline {
	p := &pipeline{empty: make(chan []Record, pipelineBatches), full: make(chan []Record, pipelineBatches)}
	for range pipelineBatches {
		p.empty <- nil
	}
	ctx, p.stop = context.WithCancel(ctx)
	go p.fill(ctx, source)
	return p
}

func (p *pipeline) fill(ctx context.Context, source Stream) {
	defer close(p.full)
	defer fault.Recover(&p.err)
	defer source.Close()
	p.err = Drain(source, func(records []Record) error {
		select {
		case buffer := <-p.empty:
			p.full <- append(buffer[:0], records...)
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	})
}

func (p *pipeline) Next() ([]Record, error) {
	if p.held != nil {
		p.empty <- p.held
	}
	p.held = <-p.full
	if p.held == nil {
		return nil, p.err
	}
	return p.held, nil
}

// Close waits for the goroutine, so that the pages can be freed afterwards.
func (p *pipeline) Close() {
	p.stop()
	for isOpen := true; isOpen; {
		_, isOpen = <-p.full
	}
}
