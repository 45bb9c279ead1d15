package jsonl

import (
	"context"
	"unsafe"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/text"
)

// Request is what to scan.
type Request struct {
	// Files are read in order, and each is open only while it is read.
	Files []File
	// Table goes into the fault.Disproved for a new key, or a value that does not fit a guessed spelling.
	Table string
	// Ignores, if set, tells the new keys that disprove nothing.
	Ignores func(key string) bool
}

func (r *Request) disproved(message string, args ...any) *fault.Error {
	err := fault.New(fault.Disproved, message, args...)
	err.Table = r.Table
	return err
}

type scan struct {
	*text.Splitter
	request Request
}

// NewScan returns one pass over the files of a request, which must not change until it is closed.
func NewScan(env format.Env, request Request) format.Scan { return newScan(env, request) }

func newScan(env format.Env, request Request) *scan {
	inputs := make([]*text.Input, len(request.Files))
	for i := range inputs {
		inputs[i] = &request.Files[i].Input
	}
	return &scan{Splitter: text.NewSplitter(env, inputs), request: request}
}

func (s *scan) NewReader() format.Reader {
	r := &reader{}
	r.join(s)
	return r
}

// claimer takes splits and indexes them.
type claimer struct {
	index
	text.Block
	// next is the first record that has not been read.
	next     int
	scan     *scan
	worker   *text.Worker
	reserved int
}

func (c *claimer) join(s *scan) {
	c.scan = s
	c.request = &s.request
	c.worker = s.NewWorker(&c.index)
}

func (c *claimer) Claim(ctx context.Context) (split int, ok bool, err error) {
	split, ok, err = c.worker.Claim(ctx)
	c.take(c.worker.Block)
	size := cap(c.tape)*int(unsafe.Sizeof(entry{})) + cap(c.records)*int(unsafe.Sizeof(record{}))
	size += cap(c.cuts)*int(unsafe.Sizeof(cut{})) + c.skeleton.size()
	c.scan.Reserve(size - c.reserved)
	c.reserved = size
	return split, ok, err
}

// take starts on the block that was indexed last.
func (c *claimer) take(b text.Block) {
	c.Block = b
	c.next = 0
	if len(b.Data) == 0 {
		c.records = c.records[:0]
		return
	}
	c.settled = len(c.root.members.list)
	if c.problem != nil {
		c.Err = c.problem(b.Lines + int64(c.problemLines) + 1)
	}
}

// load indexes text that is in memory, and starts at a record, as one block.
func (c *claimer) load(data []byte, final bool) {
	f := &c.request.Files[0]
	data = append(append(make([]byte, 0, len(data)+1+text.Padding), data...), '\n')
	if !final {
		data = data[:len(data)-1]
	}
	end, _, _ := c.Index(0, data, len(data), final)
	c.take(text.Block{Data: data[:end], Offset: f.Start, Lines: f.Lines})
}

func (c *claimer) line(record int) int64 { return c.Lines + int64(c.records[record].lines) + 1 }
