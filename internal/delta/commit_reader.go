package delta

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path"

	"mrsql/internal/storage"
)

// jsonBufferBytes is the most that is read of a commit at a time.
const jsonBufferBytes = 1 << 20

// jsonLines is a commit, or a checkpoint in JSON.
type jsonLines struct {
	folder, name string
	// withoutFiles lets a reading pass over adds and removes, which are most of its cost.
	withoutFiles bool
}

// ReadCommit calls visit for each action of one commit, in order. The error is fs.ErrNotExist if there is no such version.
func ReadCommit(ctx context.Context, fsys storage.FS, folder string, version int64, visit func(Action) error) error {
	return jsonLines{folder: folder, name: CommitName(folder, version)}.read(ctx, fsys, visit)
}

func (j jsonLines) read(ctx context.Context, fsys storage.FS, visit func(Action) error) error {
	file, size, err := openSized(ctx, fsys, j.name)
	if err != nil {
		return err
	}
	defer file.Close()
	return j.decode(ctx, io.NewSectionReader(file, 0, size), size, visit)
}

func openSized(ctx context.Context, fsys storage.FS, name string) (file storage.File, size int64, err error) {
	file, err = fsys.Open(ctx, name)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Info()
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size, nil
}

func (j jsonLines) decode(ctx context.Context, content io.Reader, size int64, visit func(Action) error) error {
	lines := bufio.NewReaderSize(content, int(min(size, jsonBufferBytes)))
	isEmpty := true
	for number := 1; ctx.Err() == nil; number++ {
		line, readErr := lines.ReadBytes('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		if len(bytes.TrimSpace(line)) > 0 {
			isEmpty = false
			if err := j.decodeLine(line, number, visit); err != nil {
				return err
			}
		}
		switch {
		case readErr != nil && isEmpty:
			return damaged(j.folder, "%s is empty", path.Base(j.name))
		case readErr != nil:
			return nil
		}
	}
	return context.Cause(ctx)
}

func (j jsonLines) decodeLine(line []byte, number int, visit func(Action) error) error {
	if j.withoutFiles && isWholeFileAction(line) {
		return nil
	}
	var action Action
	err := json.Unmarshal(line, &action)
	if err == nil {
		err = action.check()
	}
	if err != nil {
		return damaged(j.folder, "line %d of %s is cut short or is not an action: %v", number, path.Base(j.name), err)
	}
	return visit(action)
}

// isWholeFileAction knows the usual spelling of an add or a remove. A line without its end may have been cut short.
func isWholeFileAction(line []byte) bool {
	isFileAction := bytes.HasPrefix(line, []byte(`{"add":`)) || bytes.HasPrefix(line, []byte(`{"remove":`))
	return isFileAction && bytes.HasSuffix(line, []byte("}}\n"))
}

func (a Action) check() error {
	if a.Add != nil && a.Add.Path == "" || a.Remove != nil && a.Remove.Path == "" || a.Sidecar != nil && a.Sidecar.Path == "" {
		return errors.New("it has no path")
	}
	return nil
}
