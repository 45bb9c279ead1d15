package text

import (
	"io"
	"slices"
)

// footless reads a stream but for its footer, by holding back the lines that may be it.
type footless struct {
	text io.Reader
	file *file
	held []byte
	// held[:free] is no part of the footer, and held[:given] has been read.
	given, free int
	err         error
}

func (f *footless) Read(p []byte) (int, error) {
	for f.given == f.free {
		if f.err != nil {
			return 0, f.err
		}
		f.refill()
	}
	n := copy(p, f.held[f.given:f.free])
	f.given += n
	return n, nil
}

func (f *footless) refill() {
	f.held = slices.Delete(f.held, 0, f.given)
	f.given, f.free = 0, 0
	f.err = f.file.splitter.env.Memory.CheckValue("the footer of "+f.file.Name, int64(2*len(f.held)))
	if f.err != nil {
		return
	}
	f.held, f.err = Fill(slices.Grow(f.held, max(len(f.held), leastSplit)), f.text)
	f.free = len(TrimFooter(f.held, f.file.Footer))
}
