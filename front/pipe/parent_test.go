package pipe

import (
	"bufio"
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/apache/arrow/go/v17/arrow/ipc"

	"mrsql/engine"
)

// patience is how long a test waits for a frame.
const patience = 30 * time.Second

// parent is the other end of a server's pipes.
type parent struct {
	testing.TB
	conn   *engine.Conn
	input  *os.File
	output *os.File
	frames *bufio.Reader
	out    sender
	lastID uint32
	served chan error
}

// reply is an answer, with what came before it.
type reply struct {
	kind kind
	head head
	// bodies are those since the last retraction.
	bodies      [][]byte
	notices     []string
	retractions int
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func startChild(tb testing.TB, options engine.Options) *parent {
	tb.Helper()
	conn, err := engine.Open(options)
	must(tb, err)
	childIn, input, err := os.Pipe()
	must(tb, err)
	output, childOut, err := os.Pipe()
	must(tb, err)

	p := &parent{TB: tb, conn: conn, input: input, output: output, frames: bufio.NewReader(output), served: make(chan error, 1)}
	p.out.out = bufio.NewWriter(input)
	go func() { p.served <- Serve(tb.Context(), conn, childIn, childOut) }()
	tb.Cleanup(func() {
		for _, end := range []*os.File{input, output, childIn, childOut} {
			_ = end.Close()
		}
		must(tb, conn.Close())
	})
	if ready := p.read(0); ready.kind != doneFrame {
		tb.Fatalf("the first frame is %c", ready.kind)
	}
	return p
}

func (p *parent) read(id uint32) (r reply) {
	p.Helper()
	_ = p.output.SetReadDeadline(time.Now().Add(patience)) // Windows has no deadlines on pipes
	for {
		f, err := readFrame(p.frames)
		must(p, err)
		body, err := readAll(f.body)
		must(p, err)
		if f.id != id {
			p.Fatalf("call %d sent %c unasked", f.id, f.kind)
		}
		if body != nil {
			r.bodies = append(r.bodies, body)
		}
		switch f.kind {
		case noticeFrame:
			r.notices = append(r.notices, f.head.Message)
		case retractFrame:
			r.bodies = nil
			r.retractions++
		case rowsFrame, doneFrame, errorFrame:
			r.kind, r.head = f.kind, f.head
			return r
		default:
		}
	}
}

func (p *parent) ask(k kind, id uint32, h head, body ...[]byte) reply {
	p.Helper()
	must(p, p.out.send(k, id, h, body...))
	return p.read(id)
}

func (p *parent) start(k kind, h head, body ...[]byte) (uint32, reply) {
	p.Helper()
	p.lastID++
	return p.lastID, p.ask(k, p.lastID, h, body...)
}

// run runs a script that must end with its first answer.
func (p *parent) run(sql string) reply {
	p.Helper()
	_, r := p.start(queryFrame, head{SQL: sql})
	if r.kind != doneFrame {
		p.Fatalf("%s: got %c, %s", sql, r.kind, r.head.Message)
	}
	return r
}

func (p *parent) register(name string, stream []byte) reply {
	p.Helper()
	p.lastID++
	must(p, p.out.send(tableFrame, p.lastID, head{Name: name}))
	must(p, p.out.send(bytesFrame, p.lastID, head{}, stream[:5]))
	must(p, p.out.send(bytesFrame, p.lastID, head{}, stream[5:]))
	return p.ask(bytesFrame, p.lastID, head{})
}

// drain fetches page after page, and counts the rows, with those of the first reply.
func (p *parent) drain(id uint32, r reply) int64 {
	p.Helper()
	rows := p.count(r)
	for r.kind == rowsFrame {
		r = p.ask(fetchFrame, id, head{})
		rows += p.count(r)
	}
	if r.kind != doneFrame || *r.head.Rows != rows {
		p.Fatalf("after %d rows came %c, %+v", rows, r.kind, r.head)
	}
	return rows
}

func (p *parent) count(r reply) (rows int64) {
	p.Helper()
	for _, body := range r.bodies {
		records, err := ipc.NewReader(bytes.NewReader(body))
		must(p, err)
		for records.Next() {
			rows += records.Record().NumRows()
		}
		must(p, records.Err())
	}
	return rows
}

// json returns the first record batch of a reply.
func (p *parent) json(r reply) string {
	p.Helper()
	if len(r.bodies) == 0 {
		p.Fatalf("no rows, but %c, %s", r.kind, r.head.Message)
	}
	records, err := ipc.NewReader(bytes.NewReader(r.bodies[0]))
	must(p, err)
	record, err := records.Read()
	must(p, err)
	text, err := record.MarshalJSON()
	must(p, err)
	return string(bytes.Join(bytes.Fields(text), nil))
}
