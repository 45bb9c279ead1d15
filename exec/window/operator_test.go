package window

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"mrsql/exec/spill"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEnv(t testing.TB, limit int64, spilled *atomic.Int64) Env {
	fs, err := storage.New(storage.Config{Dir: t.TempDir(), TempDir: t.TempDir()})
	must(t, err)
	t.Cleanup(func() { must(t, fs.Close()) })
	account, err := memory.NewPool(memory.MinBudget).Admit(t.Context())
	must(t, err)
	return Env{Memory: account, Limit: limit, NewFile: func() *spill.File { return spill.NewFile(fs, spilled) }}
}

// run pushes the rows in batches whose sizes batchRows gives, as the given number of tasks in turn.
func (s *scenario) run(env Env, tasks int, batchRows func() int) (*vector.Batch, error) {
	out := vector.NewBatch(types.Of(s.columns.Fields[1:]))
	o, err := New(&s.window, &s.columns, s.input, env, func(b *vector.Batch) error {
		out.Append(b, vector.All(b.Len))
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer o.Close()
	b := vector.NewBatch(s.columns.Types(s.input))
	for range tasks {
		out.Reset(0)
		for from := 0; from < s.rows.Len; from += b.Len {
			b.Slice(s.rows, from, min(from+batchRows(), s.rows.Len))
			if err := o.Push(b); err != nil {
				return nil, err
			}
		}
		if err := o.Flush(); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// check compares about so many rows with a naive evaluation.
func (s *scenario) check(env Env, rows, largestBatch int) {
	out, err := s.run(env, 1+s.IntN(2), func() int { return oneOf(s, largestBatch, 1+s.IntN(largestBatch)) })
	must(s.t, err)
	if out.Len != s.rows.Len || env.Memory.Used() != 0 {
		s.t.Fatalf("%d rows of %d came out, and %d bytes are still reserved", out.Len, s.rows.Len, env.Memory.Used())
	}
	for row := 0; row < out.Len; row += 1 + s.IntN(1+2*out.Len/rows) {
		for c, column := range s.rows.Columns {
			if !vector.Same(out.Columns[c], row, column, row) {
				s.t.Fatalf("row %d: input column %d changed", row, c)
			}
		}
		for _, call := range s.window.Calls {
			if got, want := out.Columns[call.ID-1].Value(row), evaluateNaively(s.t, s.rows, s.order, &call, row); got != want {
				s.t.Fatalf("row %d: got %v, want %v, of %+v", row, got, want, call)
			}
		}
	}
}

func TestAgreesWithNaiveEvaluation(t *testing.T) {
	env := newEnv(t, 0, new(atomic.Int64))
	for seed := range uint64(1200) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newScenario(t, seed)
			s.chooseFrame(oneOf(s, 2, 5, 20))
			for range 1 + s.IntN(8) {
				s.addPartition(1+s.IntN(oneOf(s, 3, 10, 60)), oneOf(s, 4, 100))
			}
			for range 1 + s.IntN(3) {
				s.addCall(sampleCalls)
			}
			env.Limit = oneOf[int64](s, 0, 4<<10, 1<<30, 1<<30)
			s.check(env, 1000, oneOf(s, 3, 20, vector.BatchRows))
		})
	}
}

func TestAgreesOverLongFrames(t *testing.T) {
	env := newEnv(t, 0, new(atomic.Int64))
	for seed := range uint64(40) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, size := newScenario(t, seed), 6000
			if seed%10 == 0 {
				size = 2 * fanOut * longSegment
			}
			s.chooseFrame(size)
			for _, rows := range []int{s.IntN(100), size, s.IntN(3000)} {
				s.addPartition(rows, oneOf(s, 50, size))
			}
			s.addAggregate("sum", numberColumn)
			for range 2 {
				s.addCall(sampleCalls[:len(sampleCalls)-2])
			}
			env.Limit = oneOf[int64](s, 64<<10, 1<<30)
			s.check(env, 12, vector.BatchRows)
		})
	}
}

func fullBatches() int { return vector.BatchRows }

func frameOf(unit logical.FrameUnit, start, end logical.BoundKind) logical.Frame {
	return logical.Frame{Unit: unit, Start: logical.Bound{Kind: start, Offset: 100}, End: logical.Bound{Kind: end, Offset: 100}}
}

func TestHugePartitionStaysWithinTheLimit(t *testing.T) {
	const limit, batches = 1 << 20, 1 << 20
	var spilled atomic.Int64
	s, env := newScenario(t, 1), newEnv(t, limit, &spilled)
	s.addPartition(150_000, 1<<30)
	s.frame = frameOf(logical.Rows, logical.UnboundedPreceding, logical.UnboundedFollowing)
	s.addAggregate("median", textColumn)
	s.addAggregate("count", textColumn).Distinct = true
	s.frame = frameOf(logical.Rows, logical.CurrentRow, logical.UnboundedFollowing)
	s.addAggregate("max", textColumn)
	s.addFunction("cume_dist")
	s.check(env, 3, vector.BatchRows)
	if peak := env.Memory.Peak(); peak > limit+batches || spilled.Load() == 0 {
		t.Errorf("held %d bytes and spilled %d", peak, spilled.Load())
	}
}

func TestStreamsWithoutSpilling(t *testing.T) {
	var spilled atomic.Int64
	s, env := newScenario(t, 1), newEnv(t, 2<<20, &spilled)
	s.addPartition(150_000, 100)
	s.addFunction("row_number")
	s.addFunction("rank")
	for _, start := range []logical.BoundKind{logical.UnboundedPreceding, logical.Preceding} {
		s.frame = frameOf(logical.Rows, start, logical.Following)
		s.addAggregate("sum", numberColumn)
	}
	s.check(env, 3, vector.BatchRows)
	if spilled.Load() != 0 {
		t.Errorf("spilled %d bytes", spilled.Load())
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		kind  fault.Kind
		words string
		add   func(*scenario)
	}{
		{fault.Query, "FILTER", func(s *scenario) {
			s.addFunction("lag")
			s.window.Calls[0].Filter = s.columns.Ref(flagColumn)
		}},
		{fault.Resource, "--memory", func(s *scenario) { s.addAggregate("list", numberColumn) }},
	} {
		s := newScenario(t, 1)
		s.addPartition(5000, 100)
		s.frame = frameOf(logical.Rows, logical.CurrentRow, logical.UnboundedFollowing)
		c.add(s)
		_, err := s.run(newEnv(t, 1<<20, new(atomic.Int64)), 1, fullBatches)
		if fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.words) {
			t.Errorf("got %v, want an error about %s", err, c.words)
		}
	}
}

func BenchmarkOperator(b *testing.B) {
	running := frameOf(logical.Range, logical.UnboundedPreceding, logical.CurrentRow)
	sliding := frameOf(logical.Rows, logical.Preceding, logical.CurrentRow)
	whole := frameOf(logical.Rows, logical.UnboundedPreceding, logical.UnboundedFollowing)
	const rows = 1 << 17
	for _, size := range []int{4, rows} {
		for _, c := range []struct {
			name, aggregate string
			frame           logical.Frame
		}{
			{"row_number", "", whole}, {"first_value", "", whole}, {"whole", "sum", whole}, {"running", "sum", running},
			{"sliding", "sum", sliding}, {"whole", "mode", whole}, {"sliding", "mode", sliding},
		} {
			b.Run(fmt.Sprint(c.name, c.aggregate, "/", size), func(b *testing.B) {
				s := newScenario(b, 1)
				for s.frame = c.frame; s.rows.Len < rows; {
					s.addPartition(size, 1000)
				}
				if c.aggregate == "" {
					s.addFunction(c.name)
				} else {
					s.addAggregate(c.aggregate, numberColumn)
				}
				o, err := New(&s.window, &s.columns, s.input, newEnv(b, 1<<30, new(atomic.Int64)), func(*vector.Batch) error { return nil })
				must(b, err)
				defer o.Close()
				batch := vector.NewBatch(s.columns.Types(s.input))
				for b.Loop() {
					for from := 0; from < rows; from += vector.BatchRows {
						batch.Slice(s.rows, from, from+vector.BatchRows)
						must(b, o.Push(batch))
					}
					must(b, o.Flush())
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows), "ns/row")
			})
		}
	}
}
