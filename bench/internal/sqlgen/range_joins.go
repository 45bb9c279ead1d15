package sqlgen

import "fmt"

// distances holds the widths of a band, for the kinds that can be subtracted.
var distances = map[kind][]string{
	integer:   {"0", "1", "3"},
	decimal:   {"0.50", "1", "2.25"},
	double:    {"0.5", "1", "2.25"},
	date:      {"1", "30", "400"},
	timestamp: {"INTERVAL 9 HOUR", "INTERVAL 30 DAY"},
}

// rangeLink relates two scopes by an interval of either, by overlapping intervals, or by a band.
func (g *generator) rangeLink(left, right scope) string {
	point := pick(g.Rand, left.columns...)
	other := g.column(right, point.kind)
	widths := distances[point.kind]
	switch {
	case widths != nil && g.chance(25):
		return fmt.Sprintf("(%s BETWEEN %s - %s AND %[2]s + %[3]s)", point.name, other, pick(g.Rand, widths...))
	case widths != nil && point.kind != timestamp && g.chance(25):
		return fmt.Sprintf("(abs(%s - %s) %s %s)", point.name, other, g.below(), pick(g.Rand, widths...))
	case widths != nil && g.chance(20):
		return fmt.Sprintf("(%s - %s %s %s)", point.name, other, pick(g.Rand, "<", "<=", ">", ">="), pick(g.Rand, widths...))
	case g.chance(35):
		return fmt.Sprintf("(%s BETWEEN %s AND %s)", point.name, other, g.column(right, g.comparable(point.kind)))
	case g.chance(50):
		return fmt.Sprintf("(%s BETWEEN %s AND %s)", other, point.name, g.column(left, g.comparable(point.kind)))
	}
	end := pick(g.Rand, left.columns...)
	return fmt.Sprintf("(%s %s %s AND %s %s %s)", point.name, g.below(), other, g.column(right, end.kind), g.below(), end.name)
}

func (g *generator) below() string { return pick(g.Rand, "<", "<=") }
