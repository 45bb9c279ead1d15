package join

import (
	"encoding/binary"

	"mrsql/exec/shuffle"
	"mrsql/exec/spill"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

// queue is records that wait on disk, each with its state.
type queue struct {
	spool *spill.Spool
	// block holds the rows that are not yet in the spool, each as its state, its length and its record.
	block []byte
	rows  int
}

func (r *Reducer) newQueue() *queue { return &queue{spool: spill.NewSpool(r.account, r.newFile(), 0)} }

func (q *queue) add(record shuffle.Record, state byte) error {
	q.block = binary.LittleEndian.AppendUint32(append(q.block, state), uint32(len(record)))
	q.block = append(q.block, record...)
	q.rows++
	if q.rows < vector.BatchRows && len(q.block) < memory.PageSize {
		return nil
	}
	return q.flush()
}

// flush ends a block.
func (q *queue) flush() error {
	if q.rows == 0 {
		return nil
	}
	_, err := q.spool.Append(q.block)
	q.block, q.rows = q.block[:0], 0
	return err
}

// read gives the rows of the blocks from to to, a block at a time.
func (q *queue) read(from, to int, take func(records []shuffle.Record, states []byte) error) error {
	const header = 1 + 4
	var buffer, states []byte
	var records []shuffle.Record
	for i := from; i < to; i++ {
		block, err := q.spool.Read(i, &buffer)
		if err != nil {
			return err
		}
		records, states = records[:0], states[:0]
		for len(block) > 0 {
			end := header + int(binary.LittleEndian.Uint32(block[1:]))
			states = append(states, block[0])
			records = append(records, block[header:end])
			block = block[end:]
		}
		if err := take(records, states); err != nil {
			return err
		}
	}
	return nil
}

// drain gives all the rows, and leaves the queue empty.
func (q *queue) drain(take func(records []shuffle.Record, states []byte) error) error {
	defer q.close()
	if err := q.flush(); err != nil {
		return err
	}
	return q.read(0, q.spool.Len(), take)
}

func (q *queue) close() {
	q.spool.Reset()
	q.block = nil
}
