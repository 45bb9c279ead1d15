package arrow

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

const (
	// batchText is about the most text of a batch. Dictionaries, runs and views let rows hold far more than a file does.
	batchText = 1 << 20
	// bytesPerWorker of a file make another worker worth its start.
	bytesPerWorker = 256 << 10
)

// Request is what to read.
type Request struct {
	Files []File
	// Types are those of the batches.
	Types   []types.Type
	NewCast func(from, to types.Type) (format.Cast, error)
}

// File is a stream or a file to read.
type File struct {
	storage.Info
	// Columns has one for each of the request's Types.
	Columns []Column
	// If Stop is not 0, only the record batches that start from Start up to Stop are read.
	Start, Stop int64
}

// Column says where a file's values of a column come from.
type Column struct {
	// Field is the number of the file's own column. If it is negative, all rows have Value.
	Field int
	Value types.Value
	// Check, if not nil, must pass the values before they are cast.
	Check func(*vector.Vector) error
}

// scan holds one record batch at a time, however many workers there are. A split is one batch of
// vectors, which a worker copies out of the record batch as it claims it.
type scan struct {
	env     format.Env
	request Request
	total   int64
	done    atomic.Int64

	mu sync.Mutex
	// unopened are the files after the open one, and passed counts the bytes of those before it.
	unopened []File
	passed   int64
	file     *file
	columns  []*column
	record   arrow.Record
	// taken counts the rows of the record batch that were claimed, and rows is how many to try for next.
	taken, rows int
	splits      int
	failed      bool
	// reserved is what the readers' vectors take.
	reserved int64
}

// NewScan returns a scan of Arrow files.
func NewScan(env format.Env, request Request) format.Scan {
	s := &scan{env: env, request: request, unopened: request.Files, rows: vector.BatchRows}
	for i := range request.Files {
		if request.Files[i].Stream {
			s.total = 0
			break
		}
		s.total += request.Files[i].Size
	}
	return s
}

func (s *scan) Splits() int {
	if s.total == 0 {
		return max(s.env.Threads, 1)
	}
	return int(s.total/bytesPerWorker) + 1
}

func (s *scan) Progress() (done, total int64) { return s.done.Load(), s.total }

func (s *scan) NewReader() format.Reader { return &reader{scan: s} }

func (s *scan) Close() error {
	s.closeFile()
	s.env.Memory.Release(s.reserved)
	s.reserved = 0
	return nil
}

func (s *scan) closeFile() {
	if s.file != nil {
		s.passed += s.file.Size
		s.file.close()
	}
	s.file, s.columns, s.record = nil, nil, nil
}

func (s *scan) openFile(ctx context.Context) (err error) {
	s.file, err = open(ctx, s.env, &s.unopened[0])
	if err != nil {
		return err
	}
	s.unopened = s.unopened[1:]
	for i, wanted := range s.file.Columns {
		c, err := s.file.openColumn(wanted, s.request.Types[i])
		if err != nil {
			return err
		}
		s.columns = append(s.columns, c)
	}
	return nil
}

// advance finds a record batch that has rows left, and reports whether there is one.
func (s *scan) advance(ctx context.Context) (found bool, err error) {
	for s.record == nil || int64(s.taken) >= s.record.NumRows() {
		switch {
		case ctx.Err() != nil:
			return false, context.Cause(ctx)
		case s.file != nil:
			err = s.nextRecord()
		case len(s.unopened) > 0:
			err = s.openFile(ctx)
		default:
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}

func (s *scan) nextRecord() (err error) {
	for _, c := range s.columns {
		c.values = nil // or the last record batch would outlive its place in the pool
	}
	s.taken, s.record = 0, nil
	s.record, err = s.file.nextRecord()
	if err != nil {
		return explain(s.file.Name, "", err)
	}
	s.done.Store(s.passed + s.file.framing.at)
	if s.record == nil {
		s.closeFile()
	}
	return nil
}

// take copies the next rows of the record batch into b.
func (s *scan) take(b *vector.Batch) error {
	most := min(s.rows, vector.RowsFor(vector.WordBytes*max(len(s.columns), 1)))
	tried := int(min(int64(most), s.record.NumRows()-int64(s.taken)))
	b.Len = tried
	for i, c := range s.columns {
		if err := c.read(b.Columns[i], s.record, s.taken, b.Len, batchText/len(s.columns)); err != nil {
			return explain(s.file.Name, c.name, err)
		}
		b.Len = b.Columns[i].Len()
		c.tellOfLostFractions(s.env)
	}
	for _, v := range b.Columns {
		v.Truncate(b.Len)
	}

	s.taken += b.Len
	if b.Len < tried {
		s.rows = b.Len
	} else {
		s.rows = min(2*s.rows, vector.BatchRows)
	}
	return nil
}
