package join_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/exec/join"
	"mrsql/exec/shuffle"
	"mrsql/internal/expr"
	"mrsql/internal/seeded"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// problem is a random join. Each side has its keys, a BIGINT for the residual and the test, two columns
// for the bounds, and its row's number.
type problem struct {
	spec         join.Spec
	probe, build *vector.Batch
	keys         []int
	// compares is set if the residual or the test compares the BIGINTs.
	compares bool
}

func drawProblem(t *rapid.T) *problem {
	keyTypes := rapid.SliceOfN(rapid.SampledFrom(exectest.Types), 0, 2).Draw(t, "keys")
	bounded := rapid.SampledFrom(exectest.Types).Draw(t, "bounded")
	columnTypes, n := append(slices.Clone(keyTypes), types.Int.Type(), bounded, bounded), len(keyTypes)
	p := &problem{probe: exectest.Rows(t, columnTypes, 60), build: exectest.Rows(t, columnTypes, 60)}
	if n > 0 && rapid.Bool().Draw(t, "numbered") {
		p.numberKeys(t)
	}
	columns := new(logical.Columns)
	var left, right []expr.ColumnID
	for c, of := range p.probe.Types() {
		left, right = append(left, columns.Add("l", of)), append(right, columns.Add("r", of))
		if c < n {
			p.keys = append(p.keys, c)
		}
	}
	j := &stage.Join{Kind: logical.JoinKind(rapid.IntRange(0, int(logical.Mark)).Draw(t, "kind")), Keys: left[:n]}
	j.NullsMatch = rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "nulls match")
	less, err := expr.NewCall("<", columns.Ref(left[n]), columns.Ref(right[n]))
	exectest.Check(t, err)
	switch extra := rapid.IntRange(0, 2).Draw(t, "extra"); {
	case extra == 1:
		j.Residual, p.compares = less, true
	case extra == 2 && n == 1 && (j.Kind == logical.Mark || j.Kind == logical.Anti):
		j.NullAware, j.NullsMatch[0] = true, false
	case extra == 2 && j.Kind == logical.Mark:
		j.Test, p.compares = less, true
	}
	p.spec = join.Spec{Join: j, Context: t.Context(), Columns: columns, Input: left, BuildColumns: right, BuildKeys: right[:n]}
	if !j.NullAware && rapid.Bool().Draw(t, "has bounds") {
		p.addBounds(t)
	}
	switch j.Kind {
	case logical.Semi, logical.Anti:
		p.spec.Output = left
	case logical.RightSemi, logical.RightAnti:
		p.spec.Output = right
	case logical.Mark:
		j.Mark = columns.Add("mark", types.Bool.Type())
		p.spec.Output = append(slices.Clone(left), j.Mark)
	default:
		p.spec.Output = slices.Concat(left, right)
	}
	return p
}

// numberKeys makes the first key integers that a bitmap can hold, which random rows seldom are. Those of
// the build side are not NULL, and may all differ.
func (p *problem) numberKeys(t *rapid.T) {
	low := rapid.SampledFrom([]int64{0, -70, math.MinInt64, math.MaxInt64 - 200}).Draw(t, "low")
	step, repeats := rapid.IntRange(1, 3).Draw(t, "step"), rapid.IntRange(1, 3).Draw(t, "repeats")
	for _, side := range []*vector.Batch{p.probe, p.build} {
		side.Columns[0] = vector.New(types.Int.Type())
		side.Columns[0].Reset(side.Len)
	}
	for row := range p.build.Len {
		p.build.Columns[0].Words[row] = low + int64(row/repeats*step)
	}
	for row := range p.probe.Len {
		offset := rapid.Int64Range(-3, 2*int64(p.build.Len)).Draw(t, "offset")
		p.probe.Columns[0].Words[row] = low + offset
		if offset == -3 {
			p.probe.Columns[0].SetNull(row)
		}
	}
}

// pair returns whether two rows match, in three-valued logic.
func (p *problem) pair(l, r int) (matches, unknown bool) {
	for _, c := range p.keys {
		a, b := p.probe.Columns[c], p.build.Columns[c]
		if (a.IsNull(l) || b.IsNull(r)) && !p.spec.NullsMatch[c] {
			return false, p.spec.NullAware
		}
		if !vector.Same(a, l, b, r) {
			return false, false
		}
	}
	if !p.meetsBounds(l, r) {
		return false, false
	}
	if !p.compares {
		return true, false
	}
	a, b := p.probe.Columns[len(p.keys)], p.build.Columns[len(p.keys)]
	if a.IsNull(l) || b.IsNull(r) {
		return false, p.spec.Test != nil
	}
	return a.Words[l] < b.Words[r], false
}

// nestedLoop returns the join's rows, and whether a Single join has a second match.
func (p *problem) nestedLoop() (lines []string, fails bool) {
	left, right, kind := exectest.Lines(p.probe), exectest.Lines(p.build), p.spec.Kind
	nulls := strings.Repeat("NULL|", len(p.probe.Columns))
	hit := make([]bool, len(right))
	for l := range left {
		count, mark := 0, "false|"
		for r := range right {
			matches, unknown := p.pair(l, r)
			if unknown && count == 0 {
				mark = "NULL|"
			}
			if !matches {
				continue
			}
			count, mark, hit[r] = count+1, "true|", true
			if kind <= logical.Full || kind == logical.Single {
				lines = append(lines, left[l]+right[r])
			}
		}
		switch {
		case kind == logical.Single && count > 1:
			return nil, true
		case count == 0 && (kind == logical.Left || kind == logical.Full || kind == logical.Single):
			lines = append(lines, left[l]+nulls)
		case kind == logical.Semi && count > 0, kind == logical.Anti && mark == "false|":
			lines = append(lines, left[l])
		case kind == logical.Mark:
			lines = append(lines, left[l]+mark)
		}
	}
	for r := range right {
		switch {
		case !hit[r] && (kind == logical.Right || kind == logical.Full):
			lines = append(lines, nulls+right[r])
		case hit[r] && kind == logical.RightSemi, !hit[r] && kind == logical.RightAnti:
			lines = append(lines, right[r])
		}
	}
	return lines, false
}

func (p *problem) shuffled(t *rapid.T, side *vector.Batch, partitions int, env shuffle.Env) *shuffle.Shuffle {
	spec := shuffle.Spec{Types: side.Types(), Keys: p.keys, Partitions: partitions}
	for c := range side.Columns {
		spec.Columns = append(spec.Columns, c)
	}
	env.SortBuffer = exectest.SortBuffer(t)
	s := shuffle.New(t.Context(), spec, env)
	t.Cleanup(s.Close)
	exectest.Fill(t, s, side)
	return s
}

// agree checks the rows that run pushes through a prober against a nested loop.
func agree(t *testing.T, run func(*rapid.T, *problem, *join.Prober, shuffle.Env) error) {
	env := exectest.NewEnv(t)
	seeded.Check(t, func(t *rapid.T) {
		for range 5 {
			p := drawProblem(t)
			p.spec.Build = p.shuffled(t, p.build, rapid.IntRange(1, 3).Draw(t, "partitions"), env)
			var got []string
			prober, err := join.NewProber(p.spec, func(b *vector.Batch) error {
				got = append(got, exectest.Lines(b)...)
				return nil
			})
			exectest.Check(t, err)
			err = run(t, p, prober, env)
			want, fails := p.nestedLoop()
			slices.Sort(got)
			slices.Sort(want)
			if fails != (err != nil) || !fails && !slices.Equal(got, want) {
				t.Fatalf("%v join: got %q, %v; want %q", p.spec.Kind, got, err, want)
			}
		}
	})
}

func TestBroadcastJoinAgreesWithNestedLoop(t *testing.T) {
	agree(t, func(t *rapid.T, p *problem, prober *join.Prober, env shuffle.Env) (failed error) {
		table, err := join.Broadcast(join.Build{Shuffle: p.spec.Build, Keys: p.keys, Memory: env.Memory, Workers: 2}, nil)
		exectest.Check(t, err)
		defer table.Close()
		prober.Use(table, join.NewMatches(table))
		exectest.Pieces(t, p.probe, func(b *vector.Batch) error {
			if failed == nil {
				failed = prober.Push(b)
			}
			return nil
		})
		if join.KeepsBuildRows(p.spec.Kind) {
			return prober.GiveBuildRows(0, table.Rows())
		}
		return failed
	})
}

func TestShuffleJoinAgreesWithNestedLoop(t *testing.T) {
	agree(t, func(t *rapid.T, p *problem, prober *join.Prober, env shuffle.Env) error {
		build := p.spec.Build
		probe := p.shuffled(t, p.probe, build.Partitions(), env)
		room := rapid.SampledFrom([]int64{1, 300, 1500, 1 << 20}).Draw(t, "room")
		if room < 1<<20 {
			exectest.Check(t, build.Evict())
			exectest.Check(t, probe.Evict())
		}
		reducer := join.NewReducer(prober, probe, env, room)
		defer reducer.Close()
		slices := 1
		if !join.KeepsBuildRows(p.spec.Kind) {
			slices = rapid.IntRange(1, 3).Draw(t, "slices")
		}
		for task := range build.Partitions() * slices {
			if err := reducer.Join(task/slices, shuffle.Slice{Index: task % slices, Of: slices}); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestFilterKeepsEveryMatch(t *testing.T) {
	env, dropped := exectest.NewEnv(t), 0
	seeded.Check(t, func(t *rapid.T) {
		p := drawProblem(t)
		if len(p.keys) == 0 {
			return
		}
		room := rapid.SampledFrom([]int64{8, 1 << 20}).Draw(t, "room")
		build := join.Build{Shuffle: p.shuffled(t, p.build, 2, env), Keys: p.keys, Memory: env.Memory, Workers: 2}
		filters, err := join.NewFilters(build, math.Inf(1), room)
		exectest.Check(t, err)
		for _, filter := range filters {
			dropped += p.checkFilter(t, filter)
			filter.Close()
		}
	})
	if dropped == 0 {
		t.Error("no filter dropped a row")
	}
}

// checkFilter returns the number of rows that a filter drops.
func (p *problem) checkFilter(t *rapid.T, filter *join.Filter) int {
	keys := p.probe.Columns[filter.First:filter.End]
	kept := filter.Select(keys, make([]int32, p.probe.Len), make([]uint64, p.probe.Len))
	for l := range p.probe.Len {
		word := keys[0].Words[l]
		passes := slices.Contains(kept, int32(l)) && filter.Admits(word, word)
		for r := range p.build.Len {
			if matches, _ := p.pair(l, r); matches && !passes {
				t.Fatalf("the %v dropped row %d", filter, l)
			}
		}
	}
	return p.probe.Len - len(kept)
}
