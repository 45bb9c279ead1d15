package delta

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"

	"mrsql/internal/storage"
)

// ReadCommit calls visit for each action of one commit, in order. The error is fs.ErrNotExist if there is no such version.
func ReadCommit(ctx context.Context, fsys storage.FS, folder string, version int64, visit func(Action) error) error {
	return readJSON(ctx, fsys, folder, CommitName(folder, version), visit)
}

func readJSON(ctx context.Context, fsys storage.FS, folder, name string, visit func(Action) error) error {
	file, err := fsys.Open(ctx, name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			var action Action
			if err := json.Unmarshal(line, &action); err != nil {
				return damaged(folder, "%s: %v", name, err)
			}
			if err := visit(action); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
	}
}
