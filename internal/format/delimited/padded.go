package delimited

import "unicode/utf8"

// IsPadded reports whether spaces around a field are padding, which is no part of it.
func (d *Dialect) IsPadded() bool { return d.Aligned || d.Widths != nil }

func isPadding(c byte) bool { return c == ' ' || c == '\t' }

func skipPadding(data []byte, at int) int {
	for at < len(data) && isPadding(data[at]) {
		at++
	}
	return at
}

// readAligned reads fields that runs of padding divide. It returns where they end, or -1 if more text is needed.
func (r *Records) readAligned() int {
	at := skipPadding(r.data, r.Start)
	for {
		f := Field{Start: at}
		if r.opensQuote(at) && r.readQuoted(&f) < 0 {
			return -1
		}
		if !f.Quoted {
			f.End = r.bareEnd(at)
		}
		r.add(f)
		at = skipPadding(r.data, f.End)
		if r.endsLine(at) {
			return at
		}
	}
}

// readFixed reads fields of fixed widths, and returns where their line ends. Those that a short line
// lacks are empty. Text beyond the last is one field more, so that it is never lost unseen.
func (r *Records) readFixed() int {
	at := r.Start
	for _, width := range r.dialect.Widths {
		start := at
		for ; width > 0 && !r.endsLine(at); width-- {
			_, size := utf8.DecodeRune(r.data[at:])
			at += size
		}
		r.add(r.trimmed(start, at))
	}

	start := at
	for !r.endsLine(at) {
		at++
	}
	if excess := r.trimmed(start, at); excess.End > excess.Start {
		r.add(excess)
	}
	return at
}

func (r *Records) trimmed(start, end int) Field {
	start = skipPadding(r.data[:end], start)
	for end > start && isPadding(r.data[end-1]) {
		end--
	}
	return Field{Start: start, End: end}
}
