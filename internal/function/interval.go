package function

import (
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

func intervalFunctions() []Function {
	var functions []Function
	for _, unit := range [...]struct{ plural, two string }{
		{"millennia", "2000 years"}, {"centuries", "200 years"}, {"decades", "20 years"}, {"years", "2 years"},
		{"quarters", "6 months"}, {"months", "2 months"}, {"weeks", "14 days"}, {"days", "2 days"},
		{"hours", "02:00:00"}, {"minutes", "00:02:00"}, {"seconds", "00:00:02"},
		{"milliseconds", "00:00:00.002"}, {"microseconds", "00:00:00.000002"},
	} {
		length, _ := datetime.Unit(unit.plural)
		functions = append(functions, Function{
			Names:   "to_" + unit.plural,
			Args:    "n",
			Doc:     "An interval of n " + unit.plural + ".",
			Example: "to_" + unit.plural + "(2)",
			Result:  unit.two,
			overloads: []overload{
				takes(tInt).gives(tInterval, wholeUnits(length)),
				takes(tDouble).gives(tInterval, fractionalUnits(length)),
			},
		})
	}
	return functions
}

func wholeUnits(unit types.Period) body {
	return intervals(func(r row) (types.Period, error) { return addPeriods(types.Period{}, unit, r.int(0)) })
}

func fractionalUnits(unit types.Period) body {
	return intervals(func(r row) (types.Period, error) { return scaleInterval(unit, r.float(0), 1) })
}
