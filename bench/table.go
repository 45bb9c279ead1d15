package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const megabyte = 1 << 20

// printHeader starts a Markdown table whose columns after the first hold numbers.
// Rows are printed as they are measured.
func printHeader(title string, names ...string) {
	fmt.Printf("\n%s\n\n", title)
	printRow(names...)
	fmt.Println("|---|" + strings.Repeat("---:|", len(names)-1))
}

func printRow(cells ...string) {
	fmt.Println("| " + strings.Join(cells, " | ") + " |")
}

func (t timing) failed() bool { return t.wall == 0 }

func (t timing) seconds() string {
	if t.failed() {
		return "failed"
	}
	return fmt.Sprintf("%.3f", t.wall.Seconds())
}

func (t timing) megabytes() string {
	if t.failed() {
		return ""
	}
	return fmt.Sprint(t.peak / megabyte)
}

// over is how many times as long t took as other; NaN if either failed.
func (t timing) over(other timing) float64 {
	if t.failed() || other.failed() {
		return math.NaN()
	}
	return t.wall.Seconds() / other.wall.Seconds()
}

func times(ratio float64) string {
	if math.IsNaN(ratio) {
		return ""
	}
	return fmt.Sprintf("%.2f×", ratio)
}

// printMean closes a table of ratios. It has no mean if a query failed.
func printMean(ratios []float64) {
	logs := 0.0
	for _, ratio := range ratios {
		logs += math.Log(ratio)
	}
	if math.IsNaN(logs) {
		return
	}
	fmt.Printf("\nGeometric mean: %s. Lowest: %s.\n", times(math.Exp(logs/float64(len(ratios)))), times(slices.Min(ratios)))
}
