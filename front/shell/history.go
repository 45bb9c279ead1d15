package shell

import (
	"os"
	"path/filepath"
	"strings"

	"mrsql/sql/token"
)

// The history is a convenience: where its file cannot be read or written, the shell goes on without.

// historyPath returns the file of past statements, one a line, or "" for none.
func historyPath() string {
	if path, set := os.LookupEnv("MRSQL_HISTORY"); set {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".mrsql_history")
}

func (s *Shell) loadHistory() {
	past, _ := os.ReadFile(historyPath())
	for line := range strings.Lines(string(past)) {
		s.keyboard.AppendHistory(strings.TrimSuffix(line, "\n"))
	}
}

// remember appends to the file at once, so that shells side by side lose nothing.
func (s *Shell) remember(text string) {
	if !isCommand(text) {
		text = oneLine(text)
	}
	for line := range strings.SplitSeq(text, "\n") {
		s.keyboard.AppendHistory(line)
	}
	if file, err := os.OpenFile(historyPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		defer file.Close()
		_, _ = file.WriteString(text + "\n")
	}
}

// oneLine joins a statement's lines, without the comments that would then swallow the rest. Line ends
// inside quotes stay.
func oneLine(text string) string {
	var joined strings.Builder
	var end token.Pos
	for _, t := range token.Lex(token.Source(text)) {
		gap := text[end:t.Start]
		if strings.Contains(gap, "\n") {
			gap = " "
		}
		joined.WriteString(gap + text[t.Start:t.End])
		end = t.End
	}
	return strings.TrimSpace(joined.String())
}
