package shell

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/peterh/liner"
	"golang.org/x/term"
)

const (
	// A terminal that is asked to puts brackets around what is pasted. The line editor ignores them.
	askForBrackets = "\x1b[?2004h"
	stopBrackets   = "\x1b[?2004l"
	pasteStart     = "\x1b[200~"
	pasteEnd       = "\x1b[201~"
	// pasteMark goes before a pasted tab, so that the completer can tell it from the key. Unicode keeps it out of texts.
	pasteMark = "\uFDD0"
)

// keyboard is the line editor, and the terminal's modes that go with it.
type keyboard struct {
	*liner.State
	// cooked is the terminal's mode as it was found, or nil if it has none.
	cooked liner.ModeApplier
	// bracketed is set if keys reach the editor through relay.
	bracketed bool
	// away is held except at a prompt, so that relay takes no key that is meant for another program.
	away sync.Mutex
}

func openKeyboard() (*keyboard, error) {
	k := &keyboard{bracketed: canAwaitKeys && liner.TerminalSupported() && term.IsTerminal(int(os.Stdout.Fd()))}
	k.away.Lock()
	if mode, err := liner.TerminalMode(); err == nil {
		k.cooked = mode
	}
	if k.bracketed {
		relayed, sink, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		terminal := os.Stdin
		go k.relay(terminal, sink)
		// The editor reads what is os.Stdin when it is made, and takes no other reader.
		os.Stdin = relayed
		defer func() { os.Stdin = terminal }()
	}
	k.State = liner.NewLiner()
	k.SetCtrlCAborts(true)
	k.SetMultiLineMode(true)
	k.SetTabCompletionStyle(liner.TabPrints)
	k.signal(askForBrackets)
	return k, nil
}

func (k *keyboard) Close() error {
	k.signal(stopBrackets)
	return k.State.Close()
}

func (k *keyboard) signal(sequence string) {
	if k.bracketed {
		fmt.Print(sequence)
	}
}

func (k *keyboard) readLine(prompt string) (string, error) {
	k.away.Unlock()
	defer k.away.Lock()
	line, err := k.Prompt(prompt)
	return strings.ReplaceAll(line, pasteMark, ""), err
}

// lend runs a program with the terminal as the shell found it.
func (k *keyboard) lend(run func() error) error {
	raw, err := liner.TerminalMode()
	if err != nil || k.cooked == nil {
		return run()
	}
	if err := k.cooked.ApplyMode(); err != nil {
		return err
	}
	k.signal(stopBrackets)
	failure := run()
	k.signal(askForBrackets)
	if err := raw.ApplyMode(); err != nil {
		return err
	}
	return failure
}

// relay hands keys to the editor until the terminal is gone, and marks the pasted tabs among them.
func (k *keyboard) relay(terminal, editor *os.File) {
	defer editor.Close()
	var paste pasteTracker
	keys := make([]byte, 4096)
	for awaitKeys(terminal) == nil {
		n, err := k.readWaiting(terminal, keys)
		if err != nil {
			return
		}
		if _, err := editor.Write(paste.markTabs(keys[:n])); err != nil {
			return
		}
	}
}

// readWaiting waits for a prompt, and reads the keys that no other program has taken by then.
func (k *keyboard) readWaiting(terminal *os.File, keys []byte) (int, error) {
	k.away.Lock()
	defer k.away.Unlock()
	if !hasKeys(terminal) {
		return 0, nil
	}
	return terminal.Read(keys)
}

// pasteTracker follows the brackets in a terminal's input, however that is cut into reads.
type pasteTracker struct {
	recent []byte
	inside bool
}

func (p *pasteTracker) markTabs(keys []byte) (marked []byte) {
	for _, key := range keys {
		p.recent = append(p.recent[max(0, len(p.recent)+1-len(pasteStart)):], key)
		switch {
		case bytes.Equal(p.recent, []byte(pasteStart)):
			p.inside = true
		case bytes.Equal(p.recent, []byte(pasteEnd)):
			p.inside = false
		case key == '\t' && p.inside:
			marked = append(marked, pasteMark...)
		}
		marked = append(marked, key)
	}
	return marked
}
