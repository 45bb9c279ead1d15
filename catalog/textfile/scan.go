package textfile

import (
	"context"
	"errors"
	"io"
	"math"

	"mrsql/catalog/source"
	"mrsql/internal/format"
	"mrsql/internal/format/text"
	"mrsql/internal/storage"
)

// Division returns how a file with this input is cut into shards: not at all if offsets in its text are not the file's.
func Division(in *text.Input) source.Division {
	return source.Division{Possible: in.Seekable(), Start: in.Start, Lines: in.Lines, Unsure: true}
}

// Narrow makes the input of a file that of a shard, unless that is nil.
func Narrow(in *text.Input, file storage.Info, shard *source.Shard) {
	if shard == nil {
		return
	}
	in.Identity = file.Identity
	if in.Size == file.Size { // else it grew between its listing and its inspection
		in.Version = file.Version
	}
	if shard.Stop != 0 {
		in.Start, in.Stop = shard.Start, shard.Stop
		in.Lines, in.Unsure = shard.Lines, shard.Unsure
	}
}

// Pipes holds what is opened for a scan's files that are pipes.
type Pipes struct{ closers []io.Closer }

// Open gives an input its text if the file is a pipe.
func (p *Pipes) Open(ctx context.Context, env format.Env, info storage.Info, in *text.Input) error {
	if !info.Stream {
		return nil
	}
	file, err := env.FS.Open(ctx, info.Name)
	if err != nil {
		return err
	}
	decoded, err := in.Text(io.NewSectionReader(file, 0, math.MaxInt64), env.Memory)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	in.Pipe = decoded
	p.closers = append(p.closers, decoded, file)
	return nil
}

// Close closes the pipes, where no scan has taken them over.
func (p *Pipes) Close() (err error) {
	for _, closer := range p.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Attach returns a scan of text that, when it is closed, closes the pipes and puts its seam into a report,
// unless that is nil.
func (p *Pipes) Attach(scan format.Scan, report *source.ShardReport) format.Scan {
	return &textScan{Scan: scan, pipes: p, report: report}
}

type textScan struct {
	format.Scan
	pipes  *Pipes
	report *source.ShardReport
}

func (s *textScan) Close() error {
	if s.report != nil {
		s.report.Seam = s.Scan.(interface{ Seam() text.Seam }).Seam()
	}
	return errors.Join(s.Scan.Close(), s.pipes.Close())
}
