// Package sparktest is a cluster within one process, for testing plans as they run on Spark without Spark.
package sparktest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"

	"mrsql/exec/spark"
)

// Cluster is a spark.Cluster for one goroutine. It gives each task its blocks in a scrambled order.
type Cluster struct {
	// Tamper, if set, may change the output of a task, as a rerun that came out otherwise would.
	Tamper func(blocks []spark.Block) []spark.Block
	// Jobs counts those that ran.
	Jobs int

	datasets map[int][][]spark.Block
}

// Begin implements spark.Cluster.
func (c *Cluster) Begin(context.Context) (int, error) {
	c.datasets = map[int][][]spark.Block{}
	return 3, nil
}

// End implements spark.Cluster.
func (c *Cluster) End() { c.datasets = nil }

// Close implements spark.Cluster.
func (c *Cluster) Close() {}

// Run implements spark.Cluster.
func (c *Cluster) Run(ctx context.Context, job *spark.Job, progress func(int), take func(spark.Block) error) error {
	c.Jobs++
	inputs := make([][]spark.Block, len(job.Tasks))
	first := 0
	for _, group := range job.Inputs {
		for _, id := range group {
			for p, blocks := range c.datasets[id] {
				inputs[first+p] = append(inputs[first+p], blocks...)
			}
		}
		first += len(c.datasets[group[0]])
	}
	output := make([][]spark.Block, job.Partitions+1)
	for i, own := range job.Tasks {
		if own == nil {
			continue
		}
		for _, id := range job.Broadcasts {
			inputs[i] = append(inputs[i], slices.Concat(c.datasets[id][:len(c.datasets[id])-1]...)...)
		}
		blocks, err := c.runTask(ctx, job.Shared, own, inputs[i])
		if err != nil {
			return err
		}
		for _, b := range blocks {
			output[b.Partition()] = append(output[b.Partition()], b)
		}
		progress(i + 1)
	}
	c.datasets[job.Dataset] = output
	return give(output[job.Partitions], take)
}

func (c *Cluster) runTask(ctx context.Context, shared, own []byte, input []spark.Block) (output []spark.Block, err error) {
	rand.New(rand.NewPCG(uint64(len(input)), 0)).Shuffle(len(input), func(i, j int) { input[i], input[j] = input[j], input[i] })
	var in, out bytes.Buffer
	for _, frame := range slices.Concat([]spark.Block{shared, own}, input, []spark.Block{nil}) {
		_ = spark.WriteFrame(&in, frame) // a buffer takes anything
	}
	for err = spark.Task(ctx, &in, &out, func(int64) {}); err == nil; {
		var block []byte
		block, err = spark.ReadFrame(&out, nil)
		if err == nil {
			output = append(output, block)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if c.Tamper != nil {
		output = c.Tamper(output)
	}
	return output, nil
}

// Fetch implements spark.Cluster.
func (c *Cluster) Fetch(_ context.Context, piece *spark.Piece, take func(spark.Block) error) error {
	var blocks []spark.Block
	for _, p := range piece.Partitions {
		blocks = append(blocks, c.datasets[piece.Dataset][p]...)
	}
	return give(slices.DeleteFunc(blocks, func(b spark.Block) bool { return b.Sequence() < piece.From || b.Sequence() >= piece.To }), take)
}

func give(blocks []spark.Block, take func(spark.Block) error) error {
	for _, b := range blocks {
		if err := take(b); err != nil {
			return err
		}
	}
	return nil
}
