package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"

	"mrsql/plan/stage"
)

const (
	// patience is how long a statement runs before it gets a bar.
	patience   = time.Second
	frameTime  = 100 * time.Millisecond
	barCells   = 24
	usualWidth = 80
	eraseLine  = "\r\x1b[K"
)

// Progress is a bar that shows a slow statement's stage on a terminal. It is safe for concurrent use.
// Other text goes through its Write, which keeps the two apart.
type Progress struct {
	w     io.Writer
	width int

	mu      sync.Mutex
	latest  stage.Progress
	started time.Time
	// timer draws the next frame. It is nil while the bar is stopped.
	timer *time.Timer
	shown bool
}

// NewProgress returns a bar on w, which stays blank unless w is a terminal.
func NewProgress(w io.Writer) *Progress {
	p := &Progress{w: w}
	if screen, terminal := ScreenOf(w); terminal {
		p.width = cmp.Or(screen.Width, usualWidth)
	}
	return p
}

// Start starts the clock of a statement.
func (p *Progress) Start() {
	p.Stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.width > 0 {
		p.latest = stage.Progress{}
		p.started = time.Now()
		p.timer = time.AfterFunc(patience, p.draw)
	}
}

// Update sets what the next frame shows.
func (p *Progress) Update(progress stage.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = progress
}

// Stop erases the bar until the next Start.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer = nil
	p.erase()
}

// Write prints whole lines above the bar.
func (p *Progress) Write(lines []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.w.Write(lines)
}

func (p *Progress) erase() {
	if p.shown {
		fmt.Fprint(p.w, eraseLine)
	}
	p.shown = false
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(frameTime)
	if elapsed := time.Since(p.started); elapsed >= patience {
		// A line that reached the last column would wrap, and could not be erased.
		fmt.Fprint(p.w, eraseLine, text.Snip(progressLine(p.latest, elapsed), p.width-1, ellipsis))
		p.shown = true
	}
}

func progressLine(p stage.Progress, elapsed time.Duration) string {
	clock := elapsed.Truncate(time.Second)
	if p.Stages == 0 {
		return fmt.Sprintf("starting, %v", clock)
	}
	bar := ""
	if p.Total > 0 {
		filled := int(barCells * p.Done / p.Total)
		bar = fmt.Sprintf(" %s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", barCells-filled), 100*p.Done/p.Total)
	}
	return fmt.Sprintf("stage %d of %d%s, %v: %s", p.Stage, p.Stages, bar, clock, Visible(p.Label))
}
