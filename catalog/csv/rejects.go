package csv

import (
	"context"
	"encoding/csv"
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"sync/atomic"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/delimited"
	"mrsql/internal/storage"
	"mrsql/internal/vector"
)

// rejectsHeader starts a file of rejected rows, and tells it from any other file, which is never replaced.
const rejectsHeader = "file,line,reason,text\n"

// rejects is the file that keeps the rows that a scan drops.
type rejects struct {
	draft storage.Draft
	csv   *csv.Writer
}

// RejectsFile implements source.Rejecter.
func (r *Reader) RejectsFile() string { return r.Rejects }

// Replay implements source.Replayer.
func (r *Reader) Replay(ctx context.Context, env format.Env, files []string, entries []delimited.Entry) error {
	request := delimited.Request{Files: make([]delimited.File, len(files))}
	for i, name := range files {
		request.Files[i].Name = name
	}
	if r.Rejects == "" {
		return delimited.Replay(request, entries, env.Notify)
	}

	rejects, err := createRejects(ctx, env.FS, r.Rejects)
	if err != nil {
		return err
	}
	defer rejects.draft.Discard()
	request.Reject = rejects.add
	if err := delimited.Replay(request, entries, env.Notify); err != nil {
		return err
	}
	return rejects.commit(env)
}

func createRejects(ctx context.Context, fsys storage.FS, name string) (*rejects, error) {
	existing, err := replacesRejects(ctx, fsys, name)
	if err != nil {
		return nil, err
	}
	draft, err := fsys.Create(ctx, name, existing)
	if err != nil {
		return nil, err
	}
	r := &rejects{draft: draft, csv: csv.NewWriter(draft)}
	_ = r.csv.Write(strings.Split(strings.TrimSpace(rejectsHeader), ",")) // It is buffered: an error shows at the flush.
	return r, nil
}

func replacesRejects(ctx context.Context, fsys storage.FS, name string) (storage.Existing, error) {
	info, err := fsys.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return storage.Replace, nil // Another scan of the same table may commit first.
	} else if err != nil {
		return storage.Refuse, err
	}
	start := make([]byte, len(rejectsHeader))
	if !info.IsDir && info.Size >= int64(len(start)) {
		file, err := fsys.Open(ctx, name)
		if err != nil {
			return storage.Refuse, err
		}
		defer file.Close()
		if n, err := file.ReadAt(start, 0); n < len(start) {
			return storage.Refuse, err
		}
	}
	if string(start) != rejectsHeader {
		return storage.Refuse, fault.New(fault.Query, "%s exists, and is not a file of rejected rows; "+
			"give option rejects another name", name)
	}
	return storage.Replace, nil
}

func (r *rejects) add(row delimited.Rejected) error {
	return r.csv.Write([]string{row.File, strconv.FormatInt(row.Line, 10), row.Reason, row.Text})
}

func (r *rejects) commit(env format.Env) error {
	if err := env.MayPublish(); err != nil {
		return err
	}
	r.csv.Flush()
	if err := r.csv.Error(); err != nil {
		return err
	}
	return r.draft.Commit()
}

// rejectingScan is a scan whose rejects appear when it ends, unless it failed.
type rejectingScan struct {
	format.Scan
	rejects *rejects
	env     format.Env
	failed  atomic.Bool
}

func (s *rejectingScan) NewReader() format.Reader { return rejectingReader{s.Scan.NewReader(), s} }

func (s *rejectingScan) Close() error {
	defer s.rejects.draft.Discard()
	if err := s.Scan.Close(); err != nil || s.failed.Load() {
		return err
	}
	return s.rejects.commit(s.env)
}

// note passes an error on. A scan that is cancelled may just have met its LIMIT, which is no failure.
func (s *rejectingScan) note(err error) error {
	if fault.KindOf(err) != fault.System {
		s.failed.Store(true)
	}
	return err
}

type rejectingReader struct {
	reader format.Reader
	scan   *rejectingScan
}

func (r rejectingReader) Claim(ctx context.Context) (int, bool, error) {
	split, ok, err := r.reader.Claim(ctx)
	return split, ok, r.scan.note(err)
}

func (r rejectingReader) Next() (*vector.Batch, error) {
	b, err := r.reader.Next()
	return b, r.scan.note(err)
}
