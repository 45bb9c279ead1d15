package parquet

import (
	"math/bits"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/format"
	"mrsql/internal/vector"
)

const (
	// The values of a batch take between these, if its rows are wide or long. What comes after a scan
	// makes a few copies of them on each worker.
	leastBatchBytes = 256 << 10
	mostBatchBytes  = 4 << 20
	// bytesPerCell is what a reader holds for each row of a leaf: its words as stored, as read and as
	// cast, its dictionary number and whether it is NULL.
	bytesPerCell = 32
)

// batchSize bounds the batches of a row group.
type batchSize struct {
	rows, bytes int
	// columnBytes is the share of bytes that each column of text has.
	columnBytes int
	leaves      int
}

// sizeBatches chooses as many rows as should fit, by the sizes in the footer. Those hide what a
// dictionary stands for, so texts are measured again when they have been read.
func sizeBatches(env format.Env, group *meta.RowGroup, columns []column) batchSize {
	share := env.Memory.Limit() / int64(16*max(env.Threads, 1))
	size := batchSize{bytes: int(min(max(share, leastBatchBytes), mostBatchBytes))}

	const word = 8
	rowBytes, texts := word*len(columns), 0
	for i := range columns {
		c := &columns[i]
		if c.shape == nil {
			continue
		}
		size.leaves += len(c.leaves)
		if !c.values.Type.HasSpans() {
			continue
		}
		texts++
		for _, leaf := range c.leaves {
			stored := group.Columns[leaf.firstLeaf].MetaData.TotalUncompressedSize
			rowBytes += int(min(max(stored/group.NumRows, 0), mostBatchBytes))
		}
	}

	fitting := min(max(size.bytes/max(rowBytes, 1), 1), vector.BatchRows)
	size.rows = 1 << (bits.Len(uint(fitting)) - 1) // pages often end at a multiple of a power of two
	size.columnBytes = size.bytes / max(texts, 1)
	return size
}

// endWithin returns where a run of rows that starts at from must end, for its texts to take at most
// limit bytes. It has at least one row, and ends by to.
func endWithin(texts []*vector.Vector, from, to, limit int) int {
	if from == 0 && textBytes(texts, from, to) <= limit {
		return to
	}

	total := 0
	for row := from; row < to; row++ {
		total += textBytes(texts, row, row+1)
		if total > limit {
			return max(row, from+1)
		}
	}
	return to
}

func textBytes(texts []*vector.Vector, from, to int) (total int) {
	for _, text := range texts {
		for _, span := range text.Words[from:to] {
			total += vector.SpanLength(span)
		}
	}
	return total
}
