package engine

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"mrsql/internal/fault"
)

// maxNotices bounds what a table of many odd files can make a statement keep and print.
const maxNotices = 100

// notices keeps a statement's notices until the attempt that gave them is known to be the last.
type notices struct {
	deliver func(string)

	mu       sync.Mutex
	given    []string
	released bool
	// objection is the notice that fails a strict statement, or "".
	objection string
}

func (n *notices) add(notice string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.deliver == nil || len(n.given) > maxNotices || slices.Contains(n.given, notice) {
		return
	}
	if len(n.given) == maxNotices {
		notice = "further notices are left out"
	}
	n.given = append(n.given, notice)
	if n.released {
		n.deliver(notice)
	}
}

// object takes a notice that a strict statement cannot pass. The first becomes its error, and the rest stay notices.
func (n *notices) object(notice string) {
	n.mu.Lock()
	n.objection = cmp.Or(n.objection, notice)
	later := notice != n.objection
	n.mu.Unlock()

	if later {
		n.add(notice)
	}
}

// objected returns the error that a notice has become, or nil.
func (n *notices) objected() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.objection == "" {
		return nil
	}
	return fault.New(fault.Data, "refused in strict mode: %s", n.objection)
}

// drop forgets the notices of an abandoned attempt.
func (n *notices) drop() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.given, n.objection = nil, ""
}

// release delivers the notices so far, and later ones as they come.
func (n *notices) release() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.released {
		return
	}
	n.released = true
	for _, notice := range n.given {
		n.deliver(notice)
	}
}

// count prints a number with its noun.
func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(n, 10) + " " + noun
}
