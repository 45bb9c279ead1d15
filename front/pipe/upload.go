package pipe

import (
	"io"

	"mrsql/engine"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// uploadBytes are copied at a time.
const uploadBytes = 256 << 10

// upload keeps a table's stream on disk as it arrives, so that the input need not wait for the memory pool.
// Its call looks at size and err only once it is complete.
type upload struct {
	conn     *engine.Conn
	file     storage.Scratch
	buffer   []byte
	size     int64
	err      error
	complete chan struct{}
}

func newUpload(conn *engine.Conn) *upload {
	u := &upload{conn: conn, buffer: make([]byte, uploadBytes), complete: make(chan struct{})}
	u.file, u.err = conn.Scratch()
	return u
}

// take reads a piece of the stream. Only an error of the input is returned: the disk's is the call's.
func (u *upload) take(body *io.LimitedReader) error {
	for body.N > 0 {
		piece := u.buffer[:min(body.N, uploadBytes)]
		if _, err := io.ReadFull(body, piece); err != nil {
			return err
		}
		if u.err == nil {
			_, u.err = u.file.WriteAt(piece, u.size)
		}
		u.size += int64(len(piece))
	}
	return nil
}

func (u *upload) register(c *call, name string) (ending, error) {
	if u.file != nil {
		defer u.file.Close()
	}
	select {
	case <-u.complete:
	case <-c.ctx.Done():
		return ending{}, c.ctx.Err()
	}
	if u.err != nil {
		return ending{}, fault.New(fault.Resource,
			"cannot keep table %s on disk: %w; free some space, or name another --temp-dir", name, u.err)
	}
	rows, err := u.conn.Register(c.ctx, name, io.NewSectionReader(u.file, 0, u.size), c.notify)
	return ending{rows: rows}, err
}
