package cache

import (
	"sync"

	"mrsql/internal/vector"
)

// chunk is a copy of the missing columns of one batch. It has no columns once the fill has been given up.
type chunk struct {
	vector.Batch
	// charged is what it counts for in the fill's loan.
	charged int
}

// pendingBlock is the chunks that make up a block.
type pendingBlock struct {
	number int
	chunks []*chunk
}

// queue puts the chunks of splits in order, and cuts them into blocks.
type queue struct {
	writer    *writer
	blockRows int64

	mu sync.Mutex
	// next is the first split that has not ended, and waiting holds the later ones that have.
	next    int
	waiting map[int][]*chunk
	// rows counts those of the splits before next. The last of them are in open, which is less than a block.
	rows int64
	open pendingBlock
}

func newQueue(w *writer, blockRows int64) *queue {
	return &queue{writer: w, blockRows: blockRows, waiting: map[int][]*chunk{}}
}

// add takes a whole split, and returns the blocks that are now complete.
func (q *queue) add(split int, chunks []*chunk) (complete []pendingBlock) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting[split] = chunks
	for {
		chunks, ended := q.waiting[q.next]
		if !ended {
			return complete
		}
		delete(q.waiting, q.next)
		q.next++
		for _, c := range chunks {
			complete = q.place(c, complete)
		}
	}
}

func (q *queue) place(c *chunk, complete []pendingBlock) []pendingBlock {
	for c != nil {
		room := int(q.blockRows - q.rows%q.blockRows)
		var rest *chunk
		if c.Len > room {
			rest = q.writer.cut(c, room)
		}
		q.open.chunks = append(q.open.chunks, c)
		q.rows += int64(c.Len)
		if c.Len == room {
			complete = append(complete, q.open)
			q.open = pendingBlock{number: q.open.number + 1}
		}
		c = rest
	}
	return complete
}

// rest returns the last block, which may have no chunks, once all splits have ended.
func (q *queue) rest() pendingBlock { return q.open }
