package archive

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

// A member is not spooled if it is over both limits: it is then more likely to fill the disk than to be a table.
const (
	spoolLimit = 1 << 30
	spoolRatio = 100
)

// member is an open member.
type member struct {
	ctx     context.Context
	fs      storage.FS
	info    storage.Info
	header  *zip.FileHeader
	archive storage.File
	// start is where its data is in the archive.
	start int64

	mu sync.Mutex
	// content serves the reads while they are in order, and spool all from the first that is not.
	content  *content
	spool    storage.Scratch
	spoolErr error
}

func openMember(ctx context.Context, fsys storage.FS, d *directory, inside string) (storage.File, error) {
	entry := d.members[inside]
	m := &member{ctx: ctx, fs: fsys, info: d.describe(inside), header: &entry.FileHeader}
	err := checkReadable(m.info.Name, m.header)
	if err != nil {
		return nil, err
	}

	m.archive, err = fsys.Open(ctx, d.archive.Name)
	if err != nil {
		return nil, err
	}
	m.start, err = d.dataOffset(entry, m.archive)
	if err != nil {
		return nil, errors.Join(err, m.archive.Close())
	}
	m.content = m.unpack()
	return m, nil
}

func (m *member) Info() (storage.Info, error) { return m.info, nil }

func (m *member) ReadAt(p []byte, offset int64) (int, error) {
	wanted := p[:max(min(int64(len(p)), m.info.Size-offset), 0)]
	if len(wanted) > 0 {
		if err := m.read(wanted, offset); err != nil {
			return 0, err
		}
	}
	if len(wanted) < len(p) {
		return len(wanted), io.EOF
	}
	return len(p), nil
}

func (m *member) read(p []byte, offset int64) error {
	m.mu.Lock()
	if m.content != nil && offset == m.content.position {
		defer m.mu.Unlock()
		return m.content.fill(p)
	}
	if m.content != nil {
		m.content = nil
		m.spoolErr = m.fillSpool()
	}
	m.mu.Unlock()

	if m.spoolErr != nil {
		return m.spoolErr
	}
	_, err := m.spool.ReadAt(p, offset)
	return err
}

func (m *member) fillSpool() (err error) {
	size := m.info.Size
	if size > spoolLimit && uint64(size/spoolRatio) > m.header.CompressedSize64 {
		return fault.New(fault.Resource, "%s unpacks to %s, which is over %s and over %d times its packed size; unpack it first",
			m.info.Name, memory.FormatSize(size), memory.FormatSize(spoolLimit), spoolRatio)
	}
	m.spool, err = m.fs.Scratch()
	if err != nil {
		return err
	}

	whole, buffer := m.unpack(), make([]byte, min(size, bufferSize))
	for whole.position < size {
		if err := context.Cause(m.ctx); err != nil {
			return err
		}
		offset := whole.position
		piece := buffer[:min(size-offset, bufferSize)]
		if err := whole.fill(piece); err != nil {
			return err
		}
		if _, err := m.spool.WriteAt(piece, offset); err != nil {
			return err
		}
	}
	return nil
}

func (m *member) Close() error {
	if m.spool == nil {
		return m.archive.Close()
	}
	return errors.Join(m.spool.Close(), m.archive.Close())
}
