package joinbench

import (
	"fmt"
	"math"
	"time"

	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// Table returns the points as a result, with a row for each strategy at each.
func Table(points []Point) ([]types.Field, *vector.Batch) {
	text, whole := types.Text.Type(), types.Int.Type()
	tenths, hundredths := types.DecimalOf(types.WordDigits, 1), types.DecimalOf(types.WordDigits, 2)
	fields := []types.Field{
		{Name: "small_rows", Type: whole}, {Name: "skew", Type: hundredths}, {Name: "memory_mb", Type: whole},
		{Name: "strategy", Type: text}, {Name: "ran_as", Type: text},
		{Name: "median_ms", Type: tenths}, {Name: "spread_ms", Type: tenths},
		{Name: "peak_mb", Type: tenths}, {Name: "shuffled_mb", Type: tenths}, {Name: "spilled_mb", Type: tenths},
		{Name: "note", Type: text},
	}
	decimal := func(t types.Type, x float64) types.Value {
		return types.DecimalValue(t, types.Int128From(int64(math.Round(x*math.Pow10(int(t.Scale))))))
	}
	millis := func(d time.Duration) types.Value { return decimal(tenths, d.Seconds()*1000) }
	megabytes := func(n int64) types.Value { return decimal(tenths, float64(n)/(1<<20)) }
	b := vector.NewBatch(types.Of(fields))
	for i, p := range points {
		rows, skew := types.IntValue(int64(p.SmallRows)), decimal(hundredths, p.Skew)
		if p.SmallRows == 0 {
			rows, skew = types.NullValue(whole), types.NullValue(hundredths)
		}
		for s, r := range p.Results {
			for c, value := range []types.Value{
				rows, skew, types.IntValue(p.Budget >> 20), types.TextValue(strategies[s].String()), types.TextValue(r.ranAs()),
				millis(r.Median()), millis(r.Times[len(r.Times)-1] - r.Times[0]),
				megabytes(r.Peak), megabytes(r.Shuffled), megabytes(r.Spilled), types.TextValue(note(points, i, s)),
			} {
				b.Columns[c].AppendValue(value)
			}
			b.Len++
		}
	}
	return fields, b
}

func (r *Result) ranAs() string {
	switch {
	case r.Shuffles == 0:
		return stage.Broadcast.String()
	case r.Broadcasts == 0:
		return stage.Shuffle.String()
	default:
		return fmt.Sprintf("%d broadcast, %d shuffle", r.Broadcasts, r.Shuffles)
	}
}

// best returns the faster of the forced strategies, among Results.
func (p *Point) best() *Result {
	if p.Results[1].Median() < p.Results[0].Median() {
		return &p.Results[1]
	}
	return &p.Results[0]
}

// sameSeries reports whether two points differ only in what the sweep varies last.
func sameSeries(a, b *Point) bool {
	return a.SmallRows == 0 || a.Skew == b.Skew && a.Budget == b.Budget
}

// bestChanges reports whether another strategy wins at a point than at the one before it in its series.
func bestChanges(points []Point, i int) bool {
	return i > 0 && sameSeries(&points[i-1], &points[i]) && points[i-1].best().ranAs() != points[i].best().ranAs()
}

func note(points []Point, i, strategy int) string {
	best, r := points[i].best(), &points[i].Results[strategy]
	switch {
	case r != best:
		return fmt.Sprintf("%+.0f%%", 100*(r.Median().Seconds()/best.Median().Seconds()-1))
	case bestChanges(points, i):
		return "best: changes here"
	default:
		return "best"
	}
}
