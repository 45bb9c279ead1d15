package parquet

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	meta "github.com/parquet-go/parquet-go/format"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/storage/remote"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// Request is what to scan.
type Request struct {
	// Files are read in order, and each is open only while it is read.
	Files []File
	// Types are those of the batches. A struct's fields are matched by name, and NULL where a file lacks them.
	Types []types.Type
	// NewCast returns the conversion for a file whose column has another type than the batches'.
	NewCast func(from, to types.Type) (format.Cast, error)
	// Labels, if not nil, are the table's columns, which each file is searched for. The Field of a Column or
	// a Range is then the number of a label.
	Labels []Label
	// Complete, if not nil, sets the Columns, Ranges and Deleted of a file when it is opened, so that only those
	// of open files take memory. It is called for several files at once.
	Complete func(number int, f *File) error
}

// File is a file to scan.
type File struct {
	storage.Info
	// Rows is an estimate.
	Rows int64
	// Footer, if not nil, spares the scan from decoding the file's footer, should that still be the same.
	Footer  *Footer
	Columns []Column
	// Ranges let the scan leave out row groups.
	Ranges []Range
	// Stop, if not 0, keeps the row groups that would begin from Start up to it, were all of one size.
	Start, Stop int64
	// Deleted, if not nil, are rows to leave out.
	Deleted RowSet
}

// RowSet is some of a file's rows, which are numbered from 0.
type RowSet interface {
	// AppendOthers appends those i below n for which row first+i is not in the set.
	AppendOthers(dst []int32, first int64, n int) []int32
}

// RowNumber is the Field of a column that holds each row's number in its file.
const RowNumber = -2

// Column is a column of a scan: the file's column of number Field, or if that is -1, Value in every row.
type Column struct {
	Field int
	// Path, if not empty, leads through struct fields to the part of the column that is read.
	Path []string
	// Used, unless its kind is Null, is the column's type with only the fields that must be read. The others are NULL.
	Used  types.Type
	Value types.Value
	// Check, if not nil, may refuse the file's values before they are cast.
	Check func(*vector.Vector) error
}

type scan struct {
	Request
	env    format.Env
	memory allowance
	// done counts the bytes of the row groups that were claimed, and total those of all files.
	done  atomic.Int64
	total int64
	// sampled, unless 0, is the most row groups that are read of a file.
	sampled int
	// reach is that of its files.
	reach int
	// window has the remote files, and prepared holds each from when the window has opened it until its turn.
	window   *remote.Window
	prepared []*input

	mu sync.Mutex
	// started counts the files that were opened, and splits the row groups that were claimed.
	started, splits int
	current         *input
	failed          bool
	open            map[*input]bool
	readers         []*reader
}

// input is a file while it is being scanned.
type input struct {
	*file
	request *File
	// next is the first row group that nobody has claimed, and nextRow the number of its first row.
	next    int
	nextRow int64
	// users counts the readers of its row groups, and the scan itself while some are left.
	users int
	// ahead is the stored file, if that is in the window, which fetches the chunks of leavesRead.
	ahead      *remote.File
	leavesRead []int
}

// NewScan returns a scan whose splits are row groups.
func NewScan(env format.Env, r Request) format.Scan { return newScan(env, r) }

func newScan(env format.Env, r Request) *scan {
	s := &scan{Request: r, env: env, memory: allowance{account: env.Memory}, open: map[*input]bool{}}
	for i := range s.Files {
		s.total += s.Files[i].Size
	}
	s.window = s.newWindow()
	return s
}

// Splits is no more than the workers whose batches fit in memory.
func (s *scan) Splits() int {
	const usualGroup = 1 << 16
	splits := 0
	for i := range s.Files {
		splits += int(min(s.Files[i].Rows/usualGroup, 1<<20)) + 1
	}

	const perWorker, perColumn = 8 * leastBatchBytes, 4 << 10
	workers := int(s.memory.size()) / (perWorker + perColumn*len(s.Types))
	return min(splits, max(workers, 1))
}

func (s *scan) Progress() (done, total int64) {
	return min(s.done.Load(), s.total), s.total
}

func (s *scan) NewReader() format.Reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := newReader(s)
	s.readers = append(s.readers, r)
	return r
}

func (s *scan) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err = s.window.Close()
	for in := range s.open {
		err = errors.Join(err, in.stored.Close())
	}
	for _, r := range s.readers {
		err = errors.Join(err, r.spill.close())
	}
	s.memory.add(-s.memory.held.Load())
	clear(s.open)
	s.readers = nil
	return err
}

// split is a row group that was claimed.
type split struct {
	*input
	number, ordinal int
	group           *meta.RowGroup
	// endRow is the number in the file of the row after its last.
	endRow int64
}

// take gives back a reader's last split, and returns the next. At the end that has no input.
func (s *scan) take(ctx context.Context, last split) (split, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last.input != nil && last.ahead != nil {
		last.ahead.Release(s.spans(last.input, last.group)...)
	}
	s.leave(last.input)
	for !s.failed {
		if in := s.current; in != nil && in.next < len(in.metadata.RowGroups) {
			group := &in.metadata.RowGroups[in.next]
			in.next++
			in.nextRow += group.NumRows
			s.done.Add(in.Size / int64(len(in.metadata.RowGroups)))
			if !s.wants(in, in.next-1) {
				continue
			}
			in.users++
			s.splits++
			return split{in, s.splits - 1, in.next, group, in.nextRow}, nil
		}
		s.leave(s.current)
		s.current = nil
		if s.started == len(s.Files) {
			break
		}
		if err := s.openNext(ctx); err != nil {
			s.failed = true
			return split{number: s.splits}, err
		}
	}
	return split{}, nil
}

// wants reports whether a row group is to be read.
func (s *scan) wants(in *input, number int) bool {
	group := &in.metadata.RowGroups[number]
	if s.sampled > 0 {
		stride := (len(in.metadata.RowGroups) + s.sampled - 1) / s.sampled
		return group.NumRows > 0 && number%stride == stride/2
	}
	f := in.request
	at := f.Size / int64(len(in.metadata.RowGroups)) * int64(number)
	if f.Stop != 0 && (at < f.Start || at >= f.Stop) {
		return false
	}
	return group.NumRows > 0 && !slices.ContainsFunc(in.request.Ranges, func(r Range) bool { return in.excludes(group, r) })
}

func (s *scan) openNext(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	in, err := s.openInput(ctx, s.started)
	if err != nil {
		return err
	}
	s.started++
	s.current = in
	s.open[in] = true
	return nil
}

func (s *scan) openInput(ctx context.Context, number int) (*input, error) {
	if !remote.Serves(s.Files[number].Info) {
		request, err := s.completed(number)
		if err != nil {
			return nil, err
		}
		f, err := open(ctx, s.env.FS, request.Info, request.Footer)
		if err != nil {
			return nil, err
		}
		return s.newInput(f, request), nil
	}

	ahead, err := s.window.Open(ctx, number)
	if err != nil {
		return nil, err
	}
	in := s.prepared[number]
	s.prepared[number] = nil
	in.ahead = ahead
	return in, nil
}

// completed returns all that is asked of a file.
func (s *scan) completed(number int) (*File, error) {
	request := s.Files[number]
	if s.Complete == nil {
		return &request, nil
	}
	return &request, s.Complete(number, &request)
}

func (s *scan) newInput(f *file, request *File) *input {
	f.reach = s.reach
	f.labels = s.Labels
	s.memory.add(f.Held())
	return &input{file: f, request: request, users: 1}
}

func (s *scan) leave(in *input) {
	if in == nil {
		return
	}
	in.users--
	if in.users == 0 {
		delete(s.open, in)
		s.memory.add(-in.Held())
		_ = in.stored.Close() // all of it has been read, so the rows stand
	}
}
