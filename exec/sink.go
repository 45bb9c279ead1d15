package exec

import (
	"mrsql/exec/aggregate"
	"mrsql/exec/operator"
	"mrsql/exec/sequence"
	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// sink is one worker's end of its stage's exchange.
type sink interface {
	begin(task int)
	push(b *vector.Batch) error
	// end follows each begin.
	end(failed bool) error
	// finish follows the worker's last task if none failed. Workers finish in parallel.
	finish() error
	// close comes last in any case, for one worker at a time.
	close(stats *stage.Stats)
}

func (j *job) newSink(budget *expr.Budget) (sink, error) {
	x, input := j.output, j.live[len(j.live)-1]
	if x.writer != nil {
		s := &orderedSink{producer: j.sequencer.NewProducer(sequence.Needed(x.Limit))}
		s.take = operator.Pick(input, x.Columns, operator.Narrow(s.producer.Push))
		return s, nil
	}
	var s sink
	if x.export != nil {
		s = newExportSink(x, input)
	} else {
		writer := x.shuffle.NewWriter(len(j.workerPool))
		s = &shuffleSink{writer: writer, take: operator.Narrow(writer.Write), firstTask: x.tasks}
	}
	if !x.Combine {
		return s, nil
	}
	combiner, err := aggregate.NewCombiner(x.Exchange, j.plan.Columns, input, j.env.Memory, j.room()/2, s.push)
	if err != nil {
		return nil, err
	}
	combiner.Within(budget)
	return &combiningSink{sink: s, combiner: combiner, take: operator.Narrow(combiner.Push)}, nil
}

// combiningSink gives partial rows to another sink.
type combiningSink struct {
	sink
	combiner *aggregate.Combiner
	take     operator.Push
}

func (s *combiningSink) push(b *vector.Batch) error { return s.take(b) }

func (s *combiningSink) finish() error {
	if err := s.combiner.Flush(); err != nil {
		return err
	}
	return s.sink.finish()
}

func (s *combiningSink) close(stats *stage.Stats) {
	s.combiner.Close()
	s.sink.close(stats)
}

// orderedSink writes to an InOrder exchange.
type orderedSink struct {
	producer *sequence.Producer
	take     operator.Push
	rows     int64
}

func (s *orderedSink) begin(task int) { s.producer.Begin(task) }

func (s *orderedSink) push(b *vector.Batch) error {
	s.rows += int64(b.Len)
	return s.take(b)
}

func (s *orderedSink) end(failed bool) error { return s.producer.End(failed) }

func (s *orderedSink) finish() error { return nil }

func (s *orderedSink) close(stats *stage.Stats) { stats.Written += s.rows }

// shuffleSink writes to a Hashed or Sorted exchange.
type shuffleSink struct {
	writer    *shuffle.Writer
	take      operator.Push
	firstTask int
}

func (s *shuffleSink) begin(task int) { s.writer.Begin(s.firstTask + task) }

func (s *shuffleSink) push(b *vector.Batch) error { return s.take(b) }

func (s *shuffleSink) end(bool) error { return nil }

func (s *shuffleSink) finish() error { return s.writer.Finish() }

func (s *shuffleSink) close(stats *stage.Stats) {
	summary := s.writer.Collect()
	stats.Written += summary.Rows
	stats.Shuffled += summary.Bytes
}
