package spark

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"io"
)

// Cluster schedules tasks and moves their blocks. It serves one query at a time.
type Cluster interface {
	// Begin waits for the query's turn, and returns how many tasks can run at once. If it succeeds, End
	// follows, which drops the query's datasets.
	Begin(ctx context.Context) (slots int, err error)
	End()
	// Run runs a job, tells progress how many of its tasks have ended, and gives take their reports.
	Run(ctx context.Context, job *Job, progress func(done int), take func(Block) error) error
	// Fetch gives take some blocks of a dataset, in order.
	Fetch(ctx context.Context, piece *Piece, take func(Block) error) error
	Close()
}

// Job is a set of tasks. Each is the command `mrsql task`, which reads frames: Shared, its own entry of
// Tasks, its blocks in any order, and an empty one. It writes its blocks as frames.
type Job struct {
	// Dataset numbers the output, which has Partitions, and after them one for the reports.
	Dataset    int    `json:"dataset"`
	Partitions int    `json:"partitions"`
	Shared     []byte `json:"shared"`
	// Tasks that are nil are not run.
	Tasks [][]byte `json:"tasks"`
	// Inputs are groups of datasets that have equally many partitions. A group has a task for each
	// partition, also that of the reports, which reads it from all the group's datasets.
	Inputs [][]int `json:"inputs"`
	// Broadcasts are datasets that every task reads whole.
	Broadcasts []int `json:"broadcasts"`
}

// Piece is the blocks of some partitions whose sequence numbers are from From up to To.
type Piece struct {
	Dataset    int   `json:"dataset"`
	Partitions []int `json:"partitions"`
	From       int   `json:"from"`
	To         int   `json:"to"`
}

// Block is a header and then one encoded batch, or a report. The header is four big-endian numbers, so
// that blocks sort as bytes: dataset, partition, the task that wrote it, and its sequence number there.
type Block []byte

const headerBytes = 16

func appendHeader(dst []byte, dataset, partition, task, sequence int) []byte {
	for _, n := range [...]int{dataset, partition, task, sequence} {
		dst = binary.BigEndian.AppendUint32(dst, uint32(n))
	}
	return dst
}

func (b Block) field(i int) int { return int(binary.BigEndian.Uint32(b[4*i:])) }

func (b Block) dataset() int { return b.field(0) }

// Partition returns the block's key.
func (b Block) Partition() int { return b.field(1) }

func (b Block) task() int { return b.field(2) }

// Sequence returns the block's place among those of its task.
func (b Block) Sequence() int { return b.field(3) }

func (b Block) body() []byte { return b[headerBytes:] }

// WriteFrame writes some bytes after their length.
func WriteFrame(w io.Writer, frame []byte) error {
	if _, err := w.Write(binary.BigEndian.AppendUint32(nil, uint32(len(frame)))); err != nil {
		return err
	}
	_, err := w.Write(frame)
	return err
}

// ReadFrame returns the next frame, in buffer if it fits.
func ReadFrame(r io.Reader, buffer []byte) ([]byte, error) {
	var length uint32
	if err := binary.Read(r, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	if int(length) > cap(buffer) {
		buffer = make([]byte, length)
	}
	_, err := io.ReadFull(r, buffer[:length])
	return buffer[:length], err
}

// message is what the launcher and its tasks tell each other.
type message interface{ order | assignment | report }

func appendMessage[M message](dst []byte, m *M) ([]byte, error) {
	encoded := bytes.NewBuffer(dst)
	err := gob.NewEncoder(encoded).Encode(m)
	return encoded.Bytes(), err
}

func decodeMessage[M message](encoded []byte) (*M, error) {
	m := new(M)
	return m, gob.NewDecoder(bytes.NewReader(encoded)).Decode(m)
}
