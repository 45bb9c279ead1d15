package joinbench

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"mrsql/internal/memory"
)

// The chart's measures, in pixels: a panel, the plot within it, and the legend above them all.
const (
	panelWidth, panelHeight = 420, 250
	plotLeft, plotTop       = 56, 36
	plotWidth, plotHeight   = 340, 166
	legendHeight            = 36
	panelsAcross            = 2
	gridLines               = 4
)

// strokes draws each strategy. The colours stay apart for colour-blind readers, and auto is dashed,
// as it mostly lies on another line.
var strokes = [len(strategies)]string{
	`stroke="#0072b2" stroke-width="2.5"`,
	`stroke="#d55e00" stroke-width="2.5"`,
	`stroke="#222" stroke-width="1.5" stroke-dasharray="5 4"`,
}

// Chart draws the median times as SVG, with a panel for each series. It holds no text of the user's.
func Chart(points []Point) string {
	var series [][]Point
	slowest := 0.0
	for i := range points {
		if i == 0 || !sameSeries(&points[i-1], &points[i]) {
			series = append(series, nil)
		}
		series[len(series)-1] = append(series[len(series)-1], points[i])
		for _, r := range points[i].Results {
			slowest = max(slowest, 1000*r.Median().Seconds())
		}
	}
	width := panelWidth * min(len(series), panelsAcross)
	height := legendHeight + panelHeight*((len(series)+panelsAcross-1)/panelsAcross)
	svg := new(strings.Builder)
	fmt.Fprintf(svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#222">
<title>Median time of each join strategy</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, width, height)
	for s, strategy := range strategies {
		left := plotLeft + 115*s
		fmt.Fprintf(svg, `<path d="M%d 20h28" %s/>`, left, strokes[s])
		fmt.Fprintf(svg, "<text x=\"%d\" y=\"24\">%v</text>\n", left+34, strategy)
	}
	for i, points := range series {
		left := i%panelsAcross*panelWidth + plotLeft
		top := legendHeight + i/panelsAcross*panelHeight + plotTop
		fmt.Fprintf(svg, "<g transform=\"translate(%d %d)\">\n", left, top)
		drawPanel(svg, points, roundUp(slowest/gridLines))
		svg.WriteString("</g>\n")
	}
	svg.WriteString("</svg>\n")
	return svg.String()
}

// roundUp returns the least of 1, 2, 5, 10, 20, … that is at least x.
func roundUp(x float64) float64 {
	power := math.Pow10(int(math.Log10(max(x, 1))))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= x {
			return digit * power
		}
	}
	return 10 * power
}

// drawPanel draws one series, with a grid line at every step milliseconds.
func drawPanel(svg *strings.Builder, points []Point, step float64) {
	title, axis := points[0].setting(), "rows in the small table"
	if points[0].SmallRows == 0 {
		title, axis = "your query", "memory budget"
	}
	fmt.Fprintf(svg, "<text y=\"-14\" font-weight=\"bold\">%s</text><text x=\"-8\" y=\"-14\" text-anchor=\"end\">ms</text>\n", title)
	fmt.Fprintf(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", plotWidth/2, plotHeight+36, axis)
	for line := range gridLines + 1 {
		y := plotHeight - line*plotHeight/gridLines
		fmt.Fprintf(svg, `<path d="M0 %dh%d" stroke="#ddd"/>`, y, plotWidth)
		fmt.Fprintf(svg, "<text x=\"-8\" y=\"%d\" text-anchor=\"end\">%.0f</text>\n", y+4, step*float64(line))
	}
	pitch := float64(plotWidth) / float64(len(points))
	for i, p := range points {
		label := strconv.Itoa(p.SmallRows)
		if p.SmallRows == 0 {
			label = memory.FormatSize(p.Budget)
		}
		fmt.Fprintf(svg, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", pitch*(float64(i)+0.5), plotHeight+18, label)
		if x := pitch * float64(i); bestChanges(points, i) {
			fmt.Fprintf(svg, `<path d="M%.1f 0v%d" stroke="#888" stroke-dasharray="2 3"/>`, x, plotHeight)
			fmt.Fprintf(svg, "<text x=\"%.1f\" y=\"12\" font-size=\"10\" fill=\"#666\">%s wins</text>\n",
				x+4, p.best().ranAs())
		}
	}
	for s := range strategies {
		var corners strings.Builder
		for i := range points {
			millis := 1000 * points[i].Results[s].Median().Seconds()
			x := pitch * (float64(i) + 0.5)
			y := plotHeight * (1 - millis/step/gridLines)
			fmt.Fprintf(&corners, "%.1f,%.1f ", x, y)
			fmt.Fprintf(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"1.5\" %s/>\n", x, y, strokes[s])
		}
		fmt.Fprintf(svg, "<polyline points=\"%s\" fill=\"none\" %s/>\n", corners.String(), strokes[s])
	}
}
