package render

import (
	"io"
	"os"

	"golang.org/x/term"
)

// ScreenOf measures the terminal that w is, if it is one.
func ScreenOf(w io.Writer) (screen Screen, terminal bool) {
	file, is := w.(*os.File)
	if !is || !term.IsTerminal(int(file.Fd())) {
		return Screen{}, false
	}
	screen.Width, _, _ = term.GetSize(int(file.Fd())) // an unknown width sets no limit
	screen.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "" && os.Getenv("TERM") != "dumb"
	return screen, true
}
