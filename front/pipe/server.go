package pipe

import (
	"bufio"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"mrsql/engine"
	"mrsql/internal/fault"
)

// grace is how long cancelled calls have to end. A write to a pipe that nobody reads cannot be cancelled.
const grace = time.Second

// server hands frames to their calls.
type server struct {
	conn *engine.Conn
	out  sender
	// uploads belong to the goroutine that reads the input.
	uploads map[uint32]*upload

	mu      sync.Mutex
	calls   map[uint32]*call
	running sync.WaitGroup
}

// Serve answers the frames from in, until that ends or ctx does.
func Serve(ctx context.Context, conn *engine.Conn, in, out *os.File) error {
	widen(in)
	widen(out)
	s := &server{conn: conn, uploads: map[uint32]*upload{}, calls: map[uint32]*call{}}
	s.out.out = bufio.NewWriterSize(out, bufferBytes)
	if err := s.out.send(doneFrame, 0, head{}); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		err := s.listen(ctx, bufio.NewReaderSize(in, bufferBytes))
		cancel()
		s.running.Wait()
		ended <- err
	}()

	<-ctx.Done()
	select {
	case err := <-ended:
		return err
	case <-time.After(grace):
		return nil
	}
}

func (s *server) listen(ctx context.Context, in io.Reader) error {
	for {
		f, err := readFrame(in)
		if err == nil {
			err = s.handle(ctx, f)
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil // a parent may be killed at any byte
		} else if err != nil {
			return err
		}
	}
}

// handle never waits for a call, or for the output.
func (s *server) handle(ctx context.Context, f frame) error {
	if f.kind == bytesFrame {
		return s.receive(f)
	}
	body, err := readAll(f.body)
	if err != nil {
		return err
	}

	switch f.kind {
	case queryFrame:
		return s.start(ctx, f.id, func(c *call) (ending, error) { return s.query(c, f.head, body) })
	case tableFrame:
		u := newUpload(s.conn)
		s.uploads[f.id] = u
		return s.start(ctx, f.id, func(c *call) (ending, error) { return u.register(c, f.head.Name) })
	case unregisterFrame:
		drop := head{SQL: "drop table if exists " + engine.QuoteName(f.head.Name)}
		return s.start(ctx, f.id, func(c *call) (ending, error) { return s.query(c, drop, nil) })
	case fetchFrame:
		if c := s.find(f.id); c != nil {
			c.fetch(f.head.Whole)
		}
	case cancelFrame:
		delete(s.uploads, f.id)
		if c := s.find(f.id); c != nil {
			c.cancel()
		}
	default:
		return fault.New(fault.Usage, "%q is no kind of frame; this command is for mrsql's Python package", f.kind)
	}
	return nil
}

// receive takes a piece of a table, or skips it if the call was cancelled.
func (s *server) receive(f frame) error {
	u := s.uploads[f.id]
	switch {
	case u == nil:
		_, err := io.Copy(io.Discard, f.body)
		return err
	case f.body.N == 0:
		delete(s.uploads, f.id)
		close(u.complete)
		return nil
	default:
		return u.take(f.body)
	}
}

func (s *server) start(ctx context.Context, id uint32, work func(*call) (ending, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls[id] != nil {
		return fault.New(fault.Usage, "call %d is already under way", id)
	}
	c := newCall(ctx, id, &s.out)
	s.calls[id] = c
	s.running.Go(func() {
		defer s.forget(id)
		c.run(work)
	})
	return nil
}

func (s *server) find(id uint32) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[id]
}

func (s *server) forget(id uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.calls, id)
}

// settleOthers has the lazy results check their guesses now, while the files are still those that they were asked about.
func (s *server) settleOthers(writer *call) {
	s.mu.Lock()
	calls := slices.Collect(maps.Values(s.calls))
	s.mu.Unlock()
	for _, c := range calls {
		if r := c.lazy.Load(); r != nil {
			r.settle(writer.ctx)
		}
	}
}
