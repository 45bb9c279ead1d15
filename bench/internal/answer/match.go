package answer

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// tolerance is relative, and absolute below 1. Summing millions of doubles in
// another order moves the total by less than a tenth of it.
const tolerance = 1e-10

func sameRow(a, b Row) bool {
	return slices.EqualFunc(a, b, sameValue)
}

func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	if !hasFraction(a) && !hasFraction(b) {
		return a == "0" && b == "-0" || a == "-0" && b == "0"
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX != nil || errY != nil || math.IsInf(x, 0) || math.IsInf(y, 0) {
		return false
	}
	return math.Abs(x-y) <= tolerance*max(1, math.Abs(x), math.Abs(y))
}

func hasFraction(number string) bool {
	return strings.Contains(number, ".") || strings.Contains(number, "e-") || strings.Contains(number, "e+")
}

// A bag is a multiset of rows, filed so that equal rows are nearly always together.
type bag map[string][]Row

func newBag(rows []Row) bag {
	b := bag{}
	for _, row := range rows {
		b.add(row)
	}
	return b
}

func (b bag) add(row Row) {
	key := roughKey(row)
	b[key] = append(b[key], row)
}

func roughKey(row Row) string {
	var key []byte
	for _, value := range row {
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			key = strconv.AppendFloat(key, number, 'g', 8, 64)
		} else {
			key = append(key, value...)
		}
		key = append(key, ',')
	}
	return string(key)
}

// take removes one row that equals the given one, and reports whether there was one.
func (b bag) take(row Row) bool {
	if b.takeFrom(roughKey(row), row) {
		return true
	}
	// Two close numbers may round apart.
	for key := range b {
		if b.takeFrom(key, row) {
			return true
		}
	}
	return false
}

func (b bag) takeFrom(key string, row Row) bool {
	rows := b[key]
	i := slices.IndexFunc(rows, func(other Row) bool { return sameRow(row, other) })
	if i < 0 {
		return false
	}
	rows[i] = rows[len(rows)-1]
	b[key] = rows[:len(rows)-1]
	return true
}

// takeAll removes the rows in turn, and returns the index of the first that the
// bag lacks, or -1.
func (b bag) takeAll(rows []Row) int {
	return slices.IndexFunc(rows, func(row Row) bool { return !b.take(row) })
}

// sample shows a few of the rows that are left.
func (b bag) sample() string {
	var texts []string
	for _, rows := range b {
		for _, row := range rows {
			texts = append(texts, row.String())
		}
	}
	slices.Sort(texts)
	return strings.Join(texts[:min(3, len(texts))], " or ")
}
