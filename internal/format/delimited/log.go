package delimited

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"mrsql/internal/fault"
)

// Entry is what a split has to report.
type Entry struct {
	split int
	// Input is the number of its file.
	Input int
	// Blank, Header and LastRow are the lines of its first skipped blank record, its first repeated
	// header and its last row, or 0.
	Blank, Header, LastRow int64
	// Total says that the last row is labelled as a total, and Last that the file ends here.
	Total, Last bool
	// Remarks counts the rows of mere words at its end, which LastRow passes over. Footer is the file's.
	Remarks, Footer int
	Skipped         int64
	// Rejects has the skipped rows, or at least the first.
	Rejects []Rejected
}

// Uneventful reports whether the entry says only that rows follow those before it.
func (e *Entry) Uneventful() bool {
	return e.Blank == 0 && e.Header == 0 && e.LastRow != 0 && !e.Total && !e.Last && e.Skipped == 0
}

// Shift moves the entry past so many files and lines.
func (e *Entry) Shift(files int, lines int64) {
	e.Input += files
	for _, line := range []*int64{&e.Blank, &e.Header, &e.LastRow} {
		if *line != 0 {
			*line += lines
		}
	}
	for i := range e.Rejects {
		e.Rejects[i].Line += lines
	}
}

// Replay gives the notices and the rejected rows of a request from the entries that its Report was given elsewhere.
func Replay(request Request, entries []Entry, notify func(string)) error {
	l := log{files: request.Files, notify: notify, reject: request.Reject}
	for i := range entries {
		if err := l.take(&entries[i]); err != nil {
			return err
		}
	}
	return l.close()
}

// sighting is the first place where a thing was seen, and in how many files it was.
type sighting struct {
	first        string
	files, input int
}

// log takes the entries of splits in their order, so that notices and rejects do not depend on timing.
type log struct {
	files  []File
	notify func(string)
	reject func(Rejected) error
	report func(Entry)

	mu      sync.Mutex
	next    int
	waiting map[int]*Entry
	// disproved is set when the query will start again, and the notices be given by a whole scan.
	disproved                  bool
	blank, header, total, skip sighting
	skipped                    int64
	skipReason                 string
	// lastRow is the entry with the last row so far.
	lastRow *Entry
	// remarks counts those below that row. totalFooter is the skip_footer that leaves out the first total.
	remarks, totalFooter int
}

func (l *log) add(e *Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting == nil {
		l.waiting = map[int]*Entry{}
	}
	l.waiting[e.split] = e
	for e := l.waiting[l.next]; e != nil; e = l.waiting[l.next] {
		delete(l.waiting, l.next)
		l.next++
		if err := l.take(e); err != nil {
			return err
		}
	}
	return nil
}

func (l *log) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.disproved = l.disproved || fault.KindOf(err) == fault.Disproved
}

func (l *log) take(e *Entry) error {
	if l.report != nil {
		l.report(*e)
		return nil
	}
	l.see(&l.blank, e.Input, e.Blank)
	l.see(&l.header, e.Input, e.Header)
	if e.LastRow != 0 {
		l.lastRow, l.remarks = e, 0
	}
	l.remarks += e.Remarks
	if row := l.lastRow; e.Last && row != nil && row.Input == e.Input && row.Total {
		l.see(&l.total, e.Input, row.LastRow)
		l.totalFooter = cmp.Or(l.totalFooter, row.Footer+l.remarks+1)
	}
	if e.Skipped == 0 {
		return nil
	}
	slices.SortFunc(e.Rejects, func(a, b Rejected) int { return cmp.Compare(a.Line, b.Line) })
	l.see(&l.skip, e.Input, e.Rejects[0].Line)
	l.skipped += e.Skipped
	l.skipReason = cmp.Or(l.skipReason, e.Rejects[0].Reason)
	for i := 0; i < len(e.Rejects) && l.reject != nil; i++ {
		if err := l.reject(e.Rejects[i]); err != nil {
			return err
		}
	}
	return nil
}

func (l *log) see(s *sighting, input int, line int64) {
	if line == 0 || s.files > 0 && s.input == input {
		return
	}
	if s.files == 0 {
		s.first = fmt.Sprintf("%s, line %d", l.files[input].Name, line)
	}
	s.files++
	s.input = input
}

// close takes the entries that a split which was not finished has held up, and gives the notices.
func (l *log) close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer func() { l.waiting, l.notify = nil, nil }()
	for _, split := range slices.Sorted(maps.Keys(l.waiting)) {
		if err := l.take(l.waiting[split]); err != nil {
			return err
		}
	}
	if l.notify == nil || l.disproved {
		return nil
	}
	l.tell(l.blank, "skipped this and any other empty row; keep_empty_rows = true keeps them")
	l.tell(l.header, "a row repeats the header, and is kept as data")
	l.tell(l.total, fmt.Sprintf("the last row looks like a total, and is kept as data; skip_footer = %d leaves it out", l.totalFooter))
	l.tell(l.skip, fmt.Sprintf("%s; skipped %s in all", l.skipReason, plural(l.skipped, "bad row")))
	return nil
}

func (l *log) tell(s sighting, what string) {
	switch {
	case s.files == 1:
		l.notify(s.first + ": " + what)
	case s.files > 1:
		l.notify(fmt.Sprintf("%s (and %s): %s", s.first, plural(int64(s.files-1), "other file"), what))
	}
}
