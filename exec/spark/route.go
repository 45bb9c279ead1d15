package spark

import (
	"bytes"
	"io"
	"slices"
	"sort"

	"mrsql/exec/sequence"
	"mrsql/exec/shuffle"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// route says which partition each row of a job's output goes to. Columns are positions in its batches.
type route struct {
	Partitions int
	// ByTask gives each task a partition of its own. Else rows go by the hash of Keys, or by the range
	// between Bounds that their key by Order is in, or to the one partition.
	ByTask bool
	Keys   []int
	Order  shuffle.Order
	Bounds [][]byte
	// NullAware copies a task's first row, and its first with a NULL key, to every partition. NOT IN must
	// know whether there is any such row, and a copy in another partition matches nothing.
	NullAware bool
	// Enough, if positive, is the rows after which a task stops.
	Enough int64
}

const (
	// A task keeps from half of mostSamples to all of them, each cut to sampleBytes.
	mostSamples, sampleBytes = 256, 48
	// blockBytes is large enough for Python's work on a block not to count.
	blockBytes = 256 << 10
)

// router turns one task's rows into blocks.
type router struct {
	route
	w             io.Writer
	dataset, task int
	report        *report
	types         []types.Type
	// room is what each partition's pending rows may take.
	room    int
	pending map[int]*vector.Batch
	places  [][]int32

	seen, stride int64
	copiedNull   bool
	keys         []*vector.Vector
	hashes       []uint64
	key, block   []byte
}

func newRouter(o *order, task int, columnTypes []types.Type, memory int64, w io.Writer, to *report) *router {
	r := &router{
		route:   o.Route,
		w:       w,
		dataset: o.Dataset,
		task:    task,
		report:  to,
		types:   columnTypes,
		room:    blockBytes,
		pending: map[int]*vector.Batch{},
		stride:  1,
	}
	if !r.ByTask {
		r.room = int(min(blockBytes, memory/int64(r.Partitions)))
		r.places = make([][]int32, r.Partitions)
	}
	return r
}

func (r *router) push(b *vector.Batch) (err error) {
	switch {
	case r.ByTask:
		r.sample(b)
		err = r.add(r.task, b, vector.All(b.Len))
	case r.Partitions == 1:
		err = r.add(0, b, vector.All(b.Len))
	default:
		err = r.scatter(b)
	}
	r.seen += int64(b.Len)
	if err == nil && r.Enough > 0 && r.seen >= r.Enough {
		return sequence.ErrEnough
	}
	return err
}

// sample keeps the key of every stride-th row, and doubles the stride when there are too many.
func (r *router) sample(b *vector.Batch) {
	samples := r.report.Samples
	for r.Order != nil && int64(len(samples))*r.stride < r.seen+int64(b.Len) {
		r.key = r.Order.AppendKey(r.key[:0], b, int(int64(len(samples))*r.stride-r.seen))
		samples = append(samples, bytes.Clone(r.key[:min(len(r.key), sampleBytes)]))
		if len(samples) == mostSamples {
			for i := range mostSamples / 2 {
				samples[i] = samples[2*i]
			}
			samples, r.stride = samples[:mostSamples/2], 2*r.stride
		}
	}
	r.report.Samples = samples
}

func (r *router) scatter(b *vector.Batch) error {
	r.keys = r.keys[:0]
	r.hashes = vector.Resize(r.hashes, b.Len)
	for _, column := range r.Keys {
		r.keys = append(r.keys, b.Columns[column])
	}
	vector.Hash(r.hashes, r.keys)
	for row, hash := range r.hashes {
		// The hash is mixed again, as a task partitions its own rows by the same one.
		partition := shuffle.PartitionOf(hash*0x9e3779b97f4a7c15, r.Partitions)
		if r.Order != nil {
			r.key = r.Order.AppendKey(r.key[:0], b, row)
			partition = sort.Search(len(r.Bounds), func(i int) bool { return bytes.Compare(r.key, r.Bounds[i]) < 0 })
		}
		if r.NullAware && (r.seen == 0 && row == 0 || !r.copiedNull && r.keys[0].IsNull(row)) {
			r.copiedNull = r.copiedNull || r.keys[0].IsNull(row)
			for p := range r.places {
				r.places[p] = append(r.places[p], int32(row))
			}
			continue
		}
		r.places[partition] = append(r.places[partition], int32(row))
	}
	for partition, rows := range r.places {
		if err := r.add(partition, b, rows); err != nil {
			return err
		}
		r.places[partition] = rows[:0]
	}
	return nil
}

func (r *router) add(partition int, b *vector.Batch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	pending := r.pending[partition]
	if pending == nil {
		pending = vector.NewBatch(r.types)
		r.pending[partition] = pending
	}
	if pending.Len+len(rows) > vector.BatchRows {
		if err := r.send(partition); err != nil {
			return err
		}
	}
	pending.Append(b, rows)
	if pending.Size() <= r.room {
		return nil
	}
	defer delete(r.pending, partition) // its buffers are too large to keep
	return r.send(partition)
}

func (r *router) send(partition int) error {
	pending := r.pending[partition]
	r.block = pending.Encode(appendHeader(r.block[:0], r.dataset, partition, r.task, r.report.Blocks))
	r.report.Blocks++
	r.report.Rows[partition] += int64(pending.Len)
	r.report.Bytes[partition] += int64(len(r.block))
	pending.Reset(0)
	return WriteFrame(r.w, r.block)
}

func (r *router) flush() error {
	for partition := range r.Partitions {
		if r.pending[partition] != nil {
			if err := r.send(partition); err != nil {
				return err
			}
		}
	}
	return nil
}

// bounds cuts the keys that the tasks sampled into at most n ranges of about equally many rows.
func bounds(reports []*report, n int) (cuts [][]byte) {
	type sample struct {
		key  []byte
		rows float64
	}
	var samples []sample
	var total, passed float64
	for _, r := range reports {
		for _, key := range r.Samples {
			samples = append(samples, sample{key, float64(r.Stats.Written) / float64(len(r.Samples))})
		}
		total += float64(r.Stats.Written)
	}
	slices.SortFunc(samples, func(a, b sample) int { return bytes.Compare(a.key, b.key) })
	for _, s := range samples {
		if len(cuts) < n-1 && passed >= total*float64(len(cuts)+1)/float64(n) {
			cuts = append(cuts, s.key)
		}
		passed += s.rows
	}
	return slices.CompactFunc(cuts, bytes.Equal)
}
