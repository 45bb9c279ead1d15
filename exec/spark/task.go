package spark

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"sync/atomic"

	"mrsql/catalog"
	"mrsql/exec"
	"mrsql/exec/operator"
	"mrsql/exec/spill"
	"mrsql/internal/build"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// task is a task on its executor.
type task struct {
	*order
	*assignment
	plan   *stage.Plan
	stage  *stage.Stage
	files  *storage.System
	env    exec.Env
	out    io.Writer
	report report

	// inbox holds the blocks that the task was given, and arrivals their headers.
	inbox    *spill.Spool
	arrivals []arrival
	spilled  atomic.Int64
}

type arrival struct {
	header [headerBytes]byte
	place  int
}

// Task is the command `mrsql task`; see Job. Once it has read all its input it calls started, with the
// memory that it may take. Its error is one that another attempt may not have.
func Task(ctx context.Context, in io.Reader, out io.Writer, started func(memory int64)) error {
	frames := bufio.NewReaderSize(in, blockBytes)
	buffered := bufio.NewWriterSize(out, blockBytes)
	t := &task{out: buffered, report: report{Rows: map[int]int64{}, Bytes: map[int]int64{}}}
	var err error
	t.order, err = readMessage[order](frames)
	if err == nil {
		t.assignment, err = readMessage[assignment](frames)
	}
	if err != nil {
		return err
	}
	if own, _ := build.Commit(); own != "" && t.Commit != "" && own != t.Commit {
		return fault.New(fault.Usage, "the executors' mrsql is of commit %.12s, and the launcher of %.12s; "+
			"build --spark-binary from the same", own, t.Commit)
	}
	t.plan, err = stage.Decode(t.Plan)
	if err != nil {
		return err
	}
	t.stage = t.plan.Stages[0]
	account, err := memory.NewPool(t.Memory).Admit(ctx)
	if err != nil {
		return err
	}
	disk, err := storage.New(storage.Config{TempDir: t.Storage.TempDir})
	if err != nil {
		return err
	}
	defer disk.Close()
	t.env.Env = format.Env{Memory: account, Threads: 1, SplitSize: t.SplitSize, Notify: t.note, Inform: t.remark}
	t.inbox = spill.NewSpool(account, spill.NewFile(disk, &t.spilled), account.Limit()/4)
	defer t.inbox.Reset()
	if err := t.receive(frames); err != nil {
		return err
	}
	started(t.Memory)

	err = t.run(ctx)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if mayPass(err) {
		return err
	}
	t.report.Fault, _ = errors.AsType[*fault.Error](err)
	if err != nil && t.report.Fault == nil {
		t.report.Fault = fault.New(fault.System, "%s: %v", executor(), err)
	}
	return errors.Join(t.sendReport(), buffered.Flush())
}

func readMessage[M message](r io.Reader) (*M, error) {
	frame, err := ReadFrame(r, nil)
	if err != nil {
		return nil, err
	}
	return decodeMessage[M](frame)
}

func (t *task) note(notice string) { t.report.Notices = append(t.report.Notices, notice) }

func (t *task) remark(notice string) { t.report.Remarks = append(t.report.Remarks, notice) }

func executor() string {
	host, _ := os.Hostname() // a message does without
	return "the executor on " + host
}

func (t *task) receive(frames io.Reader) (err error) {
	var block []byte
	for {
		block, err = ReadFrame(frames, block)
		if err != nil || len(block) == 0 {
			break
		}
		a := arrival{header: [headerBytes]byte(block)}
		a.place, err = t.inbox.Append(Block(block).body())
		if err != nil {
			break
		}
		t.arrivals = append(t.arrivals, a)
	}
	slices.SortFunc(t.arrivals, func(a, b arrival) int { return bytes.Compare(a.header[:], b.header[:]) })
	return err
}

// take gives the blocks of an exchange in order, and makes sure that they are all that were written.
func (t *task) take(id stage.ExchangeID, take func(block []byte) error) error {
	var rows int64
	var buffer []byte
	for _, a := range t.arrivals {
		if t.Exchanges[Block(a.header[:]).dataset()] != id {
			continue
		}
		body, err := t.inbox.Read(a.place, &buffer)
		if err == nil {
			rows += int64(vector.EncodedLen(body))
			err = take(body)
		}
		if err != nil {
			return err
		}
		t.inbox.Forget(a.place)
	}
	return checkRows(rows, t.Rows[id])
}

func checkRows(got, written int64) error {
	if got == written {
		return nil
	}
	return fault.New(fault.Resource, "Spark ran a lost task again, and it gave other rows than before, "+
		"as random() or a changed input would; run the query again")
}

func (t *task) run(ctx context.Context) (err error) {
	defer fault.Recover(&err)
	t.files, err = storage.New(t.Storage)
	if err != nil {
		return unseen(executor(), t.Storage.Dir, err)
	}
	defer t.files.Close()
	ctx, visit := web.Begin(ctx, t.files, t.Web)
	defer visit.End()
	t.env.FS = t.files
	t.env.Catalog = catalog.New(t.env.Env, catalog.Scope{})
	if scan, is := t.stage.Source.(*stage.Scan); is {
		if err := t.findFiles(ctx, scan.Table.Files[t.Shard.First:t.Shard.End]); err != nil {
			return err
		}
		if t.Unsettled != nil {
			t.report.Settled = t.env.Catalog.Settle(ctx, scan.Table, t.Unsettled)
			return nil
		}
		scan.Table = scan.Table.Within(t.Shard, &t.report.Scanned)
	}
	if t.Folder != nil {
		return t.writeFiles(ctx)
	}
	// The router's pending rows take up to a sixteenth of the memory, in buffers that may be twice that.
	room := t.env.Memory.Limit() / 16
	t.env.Memory.Reserve(2 * room)
	router := newRouter(t.order, t.Number, exec.Carried(t.plan, t.stage.Output), room, t.out, &t.report)
	err = t.compute(ctx, router.push)
	return errors.Join(err, router.flush()) // a limit may need no more than the rows before a fault
}

// findFiles takes this machine's versions of files that are as the launcher saw them. A version holds a
// device and an inode, which differ from mount to mount.
func (t *task) findFiles(ctx context.Context, files []catalog.File) error {
	for i := range files {
		if f := &files[i]; !f.Remote {
			here, err := t.env.Catalog.Stat(ctx, f.Name)
			if err != nil {
				return unseen(executor(), f.Name, err)
			}
			f.Identity = here.Identity
			if here.Size == f.Size && here.ModTime.Equal(f.ModTime) {
				f.Version = here.Version
			}
		}
	}
	return nil
}

func unseen(who, name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return fault.New(fault.Resource, "%s cannot see %s; "+
		"keep inputs and outputs on S3 or HDFS, or on a path that all machines share", who, name)
}

func (t *task) compute(ctx context.Context, export operator.Push) error {
	counted := func(b *vector.Batch) error {
		t.report.Stats.Written += int64(b.Len)
		return export(b)
	}
	if t.Relay {
		return t.take(t.stage.Output, format.Batches(exec.Carried(t.plan, t.stage.Output), counted).Write)
	}
	// The launcher has chosen the joins, and measured what the task reads.
	t.plan.Settings.Reducers = 0
	t.plan.Settings.BroadcastLimit = math.MaxInt64
	for id, size := range t.Bytes {
		t.plan.Exchanges[id].Bytes = float64(size + 16*t.Rows[id])
	}
	for _, op := range t.stage.Operators {
		if join, is := op.(*stage.Join); is {
			join.Forced = false
		}
	}
	stats, err := exec.RunPart(ctx, exec.Part{Plan: t.plan, Stage: t.stage, Import: t.take, Export: counted}, t.env)
	t.report.Stats.Rows = stats.Rows
	t.report.Stats.Scanned = stats.Scanned
	t.report.Stats.Spilled = stats.Spilled
	return err
}

func (t *task) writeFiles(ctx context.Context) error {
	share := *t.Folder
	share.Options.Threads = t.env.Threads
	files, err := share.Open(ctx, t.files, t.Number, func(name string) { t.report.Files = append(t.report.Files, name) })
	if err != nil {
		return err
	}
	defer files.Discard()
	buffered := format.ReserveBuffers(files, t.env.Memory)
	defer t.env.Memory.Release(buffered)
	if err := t.compute(ctx, format.Pusher(files)); err != nil {
		return unseen(executor(), t.Folder.Location, err)
	}
	return files.Close()
}

func (t *task) sendReport() error {
	t.report.Peak = t.env.Memory.Peak()
	t.report.Stats.Spilled += t.spilled.Load()
	block, err := appendMessage(appendHeader(nil, t.Dataset, t.Route.Partitions, t.Number, 0), &t.report)
	if err != nil {
		return err
	}
	return WriteFrame(t.out, block)
}
