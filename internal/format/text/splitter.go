package text

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
)

const (
	// largestSplit bounds the size that a user asks for.
	largestSplit = 8 << 20
	// A worker's buffers take up to splitShare/4 times its split, so all get a quarter of the budget.
	splitShare = 32
	leastSplit = 16 << 10
	// textRatio is about how many times larger a text is than its compressed file.
	textRatio = 4
	// Up to mostAhead streams are decoded before their turn, each up to longestLead, all within 1/leadShare of the budget.
	mostAhead, longestLead, leadShare = 7, 128 << 20, 8
)

// Splitter hands the splits of some inputs, in order, to its Workers. It has the methods of
// format.Scan but NewReader, and is safe for concurrent use.
type Splitter struct {
	env    format.Env
	inputs []*Input
	window *remote.Window
	// largest is the largest split that the memory budget allows.
	largest        int64
	done, reserved atomic.Int64

	mu     sync.Mutex
	number int // of the next split
	made   int // how many inputs have been given a file
	// current is the file of the last split, and upcoming are those after it that are decoded ahead.
	current  *file
	upcoming []*file
	open     map[*file]bool
}

// NewSplitter returns the splits of inputs. It opens none of them yet.
func NewSplitter(env format.Env, inputs []*Input) *Splitter {
	s := &Splitter{env: env, inputs: inputs, open: map[*file]bool{}}
	s.largest = max(leastSplit, env.Memory.Limit()/int64(splitShare*max(env.Threads, 1)))

	files := make([]storage.Info, len(inputs))
	for i, in := range inputs {
		files[i] = in.info()
	}
	s.window = env.Window(files, s.spans)
	return s
}

// spans returns what will be read of a remote input.
func (s *Splitter) spans(number int, _ storage.File) ([]remote.Span, error) {
	in := s.inputs[number]
	if in.isStream() {
		return []remote.Span{{To: in.Size}}, nil
	}
	// A split is read from the byte before it, and to a little beyond its end.
	return []remote.Span{{From: max(in.Start-1, 0), To: min(in.Size-firstSlack, in.limit()) + firstSlack}}, nil
}

func (s *Splitter) splitSize(in *Input) int64 {
	if s.env.SplitSize > 0 {
		return min(s.env.SplitSize, s.largest, largestSplit)
	}
	return min(defaultSplit, s.largest)
}

// Splits estimates how many splits there are.
func (s *Splitter) Splits() int {
	var n int64
	for _, in := range s.inputs {
		size := min(in.Size, in.limit())
		if in.Pipe != nil {
			size = max(size, 1<<30)
		} else if in.Compression != "" {
			size *= textRatio
		}
		n += max(size-in.Start-1, 0)/s.splitSize(in) + 1
	}
	return int(n)
}

// Progress returns the bytes of the files that were read, and how many they have, or 0 if unknown.
func (s *Splitter) Progress() (done, total int64) {
	for _, in := range s.inputs {
		if in.Pipe != nil {
			return s.done.Load(), 0
		}
		total += in.Size
		if !in.isStream() {
			total -= in.Start + max(in.Size-in.limit(), 0)
		}
	}
	return min(s.done.Load(), total), total
}

// Seam returns that of the last input, once all splits have been claimed without an error.
func (s *Splitter) Seam() Seam {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.current
	if f == nil {
		return Seam{}
	}
	// A last line without an end was given one, which is not in the file.
	return Seam{First: f.first.next, Next: min(f.seam.next, f.end.Load()), Lines: f.seam.lines - f.first.lines}
}

// Reserve counts n more bytes, or fewer, against the memory account until Close.
func (s *Splitter) Reserve(n int) {
	if n != 0 {
		s.reserved.Add(int64(n))
		s.env.Memory.Reserve(int64(n))
	}
}

// Close closes the files that are open, once no Worker is in use.
func (s *Splitter) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	for f := range s.open {
		err = errors.Join(err, f.close())
	}
	clear(s.open)
	s.env.Memory.Release(s.reserved.Swap(0))
	return errors.Join(err, s.window.Close())
}

// split is a range of one file's text.
type split struct {
	number   int
	file     *file
	from, to int64
	// before is filled by the split before it, after by itself.
	before, after *seam
	// ahead are later files, which its reader sets going.
	ahead []*file
}

// take returns the next split, or false. The end of a stream shows only when it is read, so a few
// splits may lie beyond it.
func (s *Splitter) take() (split, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.current
	if f != nil && !f.taken && f.next >= f.stop() {
		f.taken = true
		s.closeIfIdle(f)
	}
	var ahead []*file
	if f == nil || f.taken {
		if len(s.upcoming) == 0 && !s.addUpcoming() {
			return split{}, false
		}
		f, s.upcoming = s.upcoming[0], s.upcoming[1:]
		s.current = f
		ahead = s.lookAhead()
	}
	t := split{
		number: s.number,
		file:   f,
		from:   f.next,
		to:     min(f.next+f.splitSize, f.limit()),
		before: f.seam,
		after:  newSeam(),
		ahead:  ahead,
	}
	s.number++
	f.next, f.seam = t.to, t.after
	f.readers++
	return t, true
}

func (s *Splitter) addUpcoming() bool {
	if s.made == len(s.inputs) {
		return false
	}
	f := newFile(s, s.made)
	s.upcoming = append(s.upcoming, f)
	s.open[f] = true
	s.made++
	return true
}

// lookAhead returns the compressed files that are newly upcoming. One stream keeps only one core
// busy, so the other cores decode the next ones, as far as their share of memory goes.
func (s *Splitter) lookAhead() []*file {
	known, most := len(s.upcoming), min(s.env.Threads-1, mostAhead)
	lead := min(s.env.Memory.Limit()/int64(leadShare*(max(most, 0)+1)), longestLead)
	for len(s.upcoming) < most && s.made < len(s.inputs) {
		next := s.inputs[s.made]
		if next.Compression == "" && !next.Packed || next.Pipe != nil || next.Window > lead {
			break
		}
		if next.Remote && s.env.Limited {
			break
		}
		s.addUpcoming()
		s.upcoming[len(s.upcoming)-1].lead = lead
	}
	return slices.Clone(s.upcoming[known:])
}

// leave says that a split has been read.
func (s *Splitter) leave(f *file) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.readers--
	s.closeIfIdle(f)
}

func (s *Splitter) closeIfIdle(f *file) {
	if f.taken && f.readers == 0 {
		delete(s.open, f)
		_ = f.close() // all of it has been read, so the rows stand
	}
}
