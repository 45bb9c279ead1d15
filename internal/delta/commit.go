package delta

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// ErrConflict marks the error of a transaction that another writer has overtaken. Nothing was committed, and the
// statement may start again.
var ErrConflict = errors.New("another writer changed the table")

// Operation is what the table's history says of a commit.
type Operation struct {
	// Name is as Spark has it: WRITE, UPDATE, DELETE, MERGE or OPTIMIZE.
	Name       string
	Parameters map[string]string
	Metrics    map[string]int64
}

// Commit makes the transaction the table's next version, and returns that. It goes past the commits of other writers
// as long as the outcome is that of running after them. A transaction that changes nothing makes no version.
func (t *Transaction) Commit(ctx context.Context, operation Operation) (version int64, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended {
		return 0, storage.ErrAbandoned
	}
	if len(t.definition)+len(t.adds)+len(t.removes) == 0 {
		return t.Table.Version, nil
	}
	for version = t.Table.Version + 1; ; version++ {
		if err := context.Cause(ctx); err != nil {
			return 0, err
		}
		err = t.claim(context.WithoutCancel(ctx), version, operation)
		if !errors.Is(err, fs.ErrExist) {
			break
		}
		if err := t.checkWinner(ctx, version); err != nil {
			return 0, err
		}
	}
	if err != nil {
		return 0, err
	}

	t.ended = true
	if t.marker != "" {
		_ = t.fsys.Remove(context.WithoutCancel(ctx), t.marker) // readers pass over it
	}
	if t.shared {
		t.removeStrays(ctx)
	}
	return version, nil
}

// claim writes the commit as a version. The error is fs.ErrExist if another writer has that.
func (t *Transaction) claim(ctx context.Context, version int64, operation Operation) error {
	info, err := t.describe(ctx, version, operation)
	if err != nil {
		return err
	}
	draft, err := t.fsys.Create(ctx, CommitName(t.Table.Folder, version), storage.Claim)
	if err != nil {
		return err
	}
	defer draft.Discard()

	out := bufio.NewWriter(draft)
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	for _, action := range t.actions(info) {
		if err := lines.Encode(action); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	err = draft.Commit()
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, storage.ErrNoClaim) {
		return err
	}
	return t.confirm(ctx, version, err)
}

func (t *Transaction) actions(info *CommitInfo) []Action {
	actions := append([]Action{{CommitInfo: info}}, t.definition...)
	for _, file := range t.removes {
		actions = append(actions, Action{Remove: file})
	}
	for _, file := range t.adds {
		actions = append(actions, Action{Add: file})
	}
	return actions
}

// confirm finds out whether a commit that reported a failure took place, as it has if only the reply was lost.
func (t *Transaction) confirm(ctx context.Context, version int64, failure error) error {
	info, err := t.commitInfo(ctx, version)
	switch {
	case err == nil && info.TxnID == t.id:
		return nil
	case err == nil:
		return fs.ErrExist
	case errors.Is(err, fs.ErrNotExist):
		// On the network, a request that timed out may yet arrive.
		folder, err := t.fsys.Stat(ctx, t.Table.Folder)
		if err == nil && !folder.Remote {
			return failure
		}
	}
	t.ended = true
	return fault.New(fault.Resource, "version %d of the Delta table '%s' may or may not have been committed: %v; "+
		"look at DESCRIBE HISTORY before running the statement again", version, t.Table.Folder, failure)
}

// commitInfo returns that of a version, which is empty if the commit has none.
func (t *Transaction) commitInfo(ctx context.Context, version int64) (info CommitInfo, err error) {
	err = ReadCommit(ctx, t.fsys, t.Table.Folder, version, func(action Action) error {
		if action.CommitInfo != nil {
			info = *action.CommitInfo
		}
		return nil
	})
	return info, err
}

// checkWinner fails unless the transaction would have come out the same after another writer's commit.
func (t *Transaction) checkWinner(ctx context.Context, version int64) error {
	removed := map[string]bool{}
	for _, file := range t.removes {
		name, _ := t.Table.Locate(file.Path) // it was located when it was read
		removed[name] = true
	}
	isRemoved := func(uri string) bool {
		name, err := t.Table.Locate(uri)
		return err != nil || removed[name]
	}
	return ReadCommit(ctx, t.fsys, t.Table.Folder, version, func(action Action) error {
		add, remove := action.Add, action.Remove
		switch {
		case action.Protocol != nil, action.Metadata != nil, len(t.definition) > 0 && (add != nil || remove != nil):
			return t.conflict(version, "definition")
		case t.ReadsRows && (add != nil && add.DataChange || remove != nil && remove.DataChange):
			return t.conflict(version, "rows")
		case add != nil && isRemoved(add.Path), remove != nil && isRemoved(remove.Path):
			return t.conflict(version, "files")
		}
		return nil
	})
}

func (t *Transaction) conflict(version int64, what string) error {
	const message = "another writer changed the %s of the Delta table '%s' meanwhile, in version %d; run the statement again"
	return storage.Mark(fault.New(fault.Resource, message, what, t.Table.Folder, version), ErrConflict)
}

// describe returns the commitInfo. Its values are texts, as those of Spark are.
func (t *Transaction) describe(ctx context.Context, version int64, operation Operation) (*CommitInfo, error) {
	blind := t.Intent == Append && !t.ReadsRows
	info := &CommitInfo{
		Timestamp: time.Now().UnixMilli(), Operation: operation.Name, IsBlindAppend: &blind, EngineInfo: "mrsql", TxnID: t.id,
		OperationParameters: map[string]json.RawMessage{}, OperationMetrics: map[string]json.RawMessage{},
	}
	for name, text := range operation.Parameters {
		info.OperationParameters[name] = quoted(text)
	}
	for name, number := range operation.Metrics {
		info.OperationMetrics[name] = quoted(strconv.FormatInt(number, 10))
	}
	if t.Table.Version >= 0 {
		info.ReadVersion = &t.Table.Version
	}
	if !t.Table.enables("delta.enableInCommitTimestamps") {
		return info, nil
	}

	previous, err := t.commitInfo(ctx, version-1)
	if err != nil {
		return nil, err
	}
	if previous.InCommitTimestamp != nil {
		info.Timestamp = max(info.Timestamp, *previous.InCommitTimestamp+1)
	}
	info.InCommitTimestamp = &info.Timestamp
	return info, nil
}

func (s *Snapshot) enables(property string) bool {
	return strings.EqualFold(s.Metadata.Configuration[property], "true")
}

func quoted(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // every string has a JSON form
	return encoded
}

const usualCheckpointInterval = 10

// Checkpoint sums up the log if a version that the transaction made is due for that. The commit stands whatever it returns.
func (t *Transaction) Checkpoint(ctx context.Context, version int64) error {
	interval, err := strconv.ParseInt(t.Table.Metadata.Configuration["delta.checkpointInterval"], 10, 64)
	if err != nil || interval <= 0 {
		interval = usualCheckpointInterval
	}
	if version == t.Table.Version || version == 0 || version%interval != 0 {
		return nil
	}
	snapshot, err := Open(ctx, t.fsys, t.Table.Folder, version)
	if err != nil {
		return err
	}
	return snapshot.WriteCheckpoint(ctx)
}
