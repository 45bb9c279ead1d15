package join_test

import (
	"slices"

	"pgregory.net/rapid"

	"mrsql/exec/exectest"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// addBounds adds some inequalities between the sides, both as bounds and to the residual.
func (p *problem) addBounds(t *rapid.T) {
	spec := &p.spec
	drawColumn := func(side []expr.ColumnID) *expr.Expr {
		return spec.Columns.Ref(side[len(p.keys)+rapid.IntRange(1, 2).Draw(t, "column")])
	}
	for range rapid.IntRange(1, 3).Draw(t, "bounds") {
		operator := rapid.SampledFrom([]string{"<", "<=", ">", ">="}).Draw(t, "operator")
		bound := stage.Bound{
			Probe: drawColumn(spec.Input), Build: drawColumn(spec.BuildColumns),
			Above: operator[0] == '>', Strict: len(operator) == 1, OrNull: rapid.IntRange(0, 4).Draw(t, "or null") == 4,
		}
		condition, err := expr.NewCall(operator, bound.Build, bound.Probe)
		exectest.Check(t, err)
		if bound.OrNull {
			condition, err = expr.NewCoalesce(condition, expr.NewConst(types.BoolValue(true)))
			exectest.Check(t, err)
		}
		spec.Bounds = append(spec.Bounds, bound)
		spec.Residual = expr.NewAnd(spec.Residual, condition)
	}
}

func (p *problem) meetsBounds(l, r int) bool {
	fails := func(bound stage.Bound) bool {
		probe := p.probe.Columns[slices.Index(p.spec.Input, bound.Probe.Column)]
		build := p.build.Columns[slices.Index(p.spec.BuildColumns, bound.Build.Column)]
		if probe.IsNull(l) || build.IsNull(r) {
			return !bound.OrNull
		}
		order := vector.Compare(build, r, probe, l)
		if order == 0 {
			return bound.Strict
		}
		return order > 0 != bound.Above
	}
	return !slices.ContainsFunc(p.spec.Bounds, fails)
}
