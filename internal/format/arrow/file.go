package arrow

import (
	"context"
	"errors"
	"io"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/ipc"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// file is an open stream or file. It is the ipc.MessageReader of its own records.
type file struct {
	*File
	stored    storage.File
	framing   *framing
	allocator allocator
	outlines  []outline
	records   *ipc.Reader
	// body is that of the last message.
	body []byte
}

// Inspect returns the columns of a file, with the UTC mark on timestamps that have a zone, and about how many rows it has.
// For a pipe that is 0.
func Inspect(ctx context.Context, env format.Env, info storage.Info) (fields []types.Field, rows float64, err error) {
	f, err := open(ctx, env, &File{Info: info})
	if err != nil {
		return nil, 0, err
	}
	defer f.close()

	var v valueReader
	for i, field := range f.records.Schema().Fields() {
		stored := v.decoderOf(field.Type, f.outlines[i], types.Null.Type())
		fields = append(fields, types.Field{Name: field.Name, Type: stored.Type})
	}
	if !info.Stream {
		rows, err = f.estimateRows()
	}
	if err != nil {
		return nil, 0, explain(info.Name, "", err)
	}
	return fields, rows, nil
}

func open(ctx context.Context, env format.Env, wanted *File) (*file, error) {
	stored, err := env.FS.Open(ctx, wanted.Name)
	if err != nil {
		return nil, err
	}
	f := &file{File: wanted, stored: stored, allocator: allocator{account: env.Memory}}
	if err := f.readSchema(); err != nil {
		f.close()
		return nil, explain(f.Name, "", err)
	}
	return f, nil
}

func (f *file) close() {
	f.allocator.close()
	_ = f.stored.Close() // it was only read
}

func (f *file) readSchema() (err error) {
	defer recoverDamage(&err)
	if err := f.checkVersion(); err != nil {
		return err
	}
	f.framing, err = newFraming(f.stored, f.Info, f.allocator.account)
	if err != nil {
		return err
	}
	f.records, err = ipc.NewReaderFromMessageReader(f, ipc.WithAllocator(&f.allocator))
	return err
}

func (f *file) checkVersion() error {
	now, err := f.stored.Info()
	if err != nil {
		return readError{err}
	}
	if !f.Stream && now.Version != f.Version {
		return refusal("it changed while it was being read; run the statement again")
	}
	return nil
}

// estimateRows takes all record batches to be as dense as the first.
func (f *file) estimateRows() (rows float64, err error) {
	defer recoverDamage(&err)
	for {
		m, err := f.framing.next()
		if m == nil || err != nil {
			return 0, err
		}
		if m.kind() == ipc.MessageRecordBatch {
			batches := float64(f.Size-m.start) / float64(m.bodyStart+m.bodyLength-m.start)
			return max(float64(m.batch().number(batchLength, 8)), 0) * batches, nil
		}
	}
}

// nextRecord returns the next record batch, which is valid until the next call, or nil after the last.
func (f *file) nextRecord() (_ arrow.Record, err error) {
	defer recoverDamage(&err)
	defer f.dropBody() // the record has copies
	if f.records.Next() {
		return f.records.Record(), nil
	}
	if err := f.records.Err(); err != nil {
		return nil, err
	}
	return nil, f.checkVersion()
}

// Message implements ipc.MessageReader. It leaves out the record batches of other shards.
func (f *file) Message() (*ipc.Message, error) {
	m, err := f.framing.next()
	for m != nil && f.Stop != 0 && m.kind() == ipc.MessageRecordBatch && (m.start < f.Start || m.start >= f.Stop) {
		m, err = f.framing.next()
	}
	if err != nil {
		return nil, err
	} else if m == nil {
		return nil, io.EOF
	}
	if err := f.vet(m); err != nil {
		return nil, err
	}

	f.dropBody()
	f.body = f.allocator.Allocate(int(m.bodyLength))
	if err := f.framing.fill(f.body, m.bodyStart); err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(m.Bytes), memory.NewBufferBytes(f.body)), nil
}

func (f *file) vet(m *message) (err error) {
	switch kind := m.kind(); {
	case f.records == nil && kind == ipc.MessageSchema:
		o := outliner{memory: f.allocator.account}
		f.outlines, err = o.schema(m.child(messageHeader))
		return err
	case f.records != nil && (kind == ipc.MessageRecordBatch || kind == ipc.MessageDictionaryBatch):
		return vetBatch(m.batch())
	}
	return errors.New("its messages are not a schema and then record batches")
}

func (f *file) dropBody() {
	f.allocator.Free(f.body)
	f.body = nil
}

// Retain implements ipc.MessageReader. A file lasts until it is closed.
func (*file) Retain() {}

// Release implements ipc.MessageReader.
func (*file) Release() {}
