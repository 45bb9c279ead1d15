package delta

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// Latest stands for a table's newest version.
const Latest int64 = -1

// Snapshot is one version of a table. It does not change, and is safe for concurrent use.
type Snapshot struct {
	Folder   string
	Version  int64
	Protocol Protocol
	Metadata Metadata
	// Schema is a struct of all columns, partition columns included.
	Schema  Type
	Mapping ColumnMapping

	segment *segment
}

// Open reads the protocol and the metadata of a version, or of the Latest, and refuses a table that mrsql cannot read.
// The error is fs.ErrNotExist if, and only if, the folder has no commit yet.
func Open(ctx context.Context, fsys storage.FS, folder string, version int64) (*Snapshot, error) {
	log, err := listLog(ctx, fsys, folder)
	if err != nil {
		return nil, err
	}
	return log.open(ctx, version)
}

func (l *listing) open(ctx context.Context, version int64) (*Snapshot, error) {
	if version == Latest {
		version = l.latest
	}
	if version < 0 || version > l.latest {
		return nil, fault.New(fault.Query, "the Delta table '%s' has no version %d: its latest is %d", l.folder, version, l.latest)
	}

	// Where a checkpoint is damaged, an earlier one and more commits give the same state.
	var firstErr error
	for _, start := range l.starts(version) {
		s, err := l.openFrom(ctx, start, version)
		if err == nil {
			return s, nil
		}
		firstErr = cmp.Or(firstErr, err)
		if !errors.Is(err, errCheckpoint) {
			break
		}
	}
	return nil, firstErr
}

func (l *listing) openFrom(ctx context.Context, start checkpoint, version int64) (*Snapshot, error) {
	if err := l.checkCommits(ctx, start.version, version); err != nil {
		return nil, err
	}
	segment := &segment{listing: l, version: version, checkpoint: start}
	head, err := segment.head(ctx)
	if err != nil {
		return nil, err
	}
	if err := head.protocol.checkRead(l.folder); err != nil {
		return nil, err
	}
	s := &Snapshot{Folder: l.folder, Version: version, Protocol: *head.protocol, Metadata: *head.metadata, segment: segment}
	if err := s.readMetadata(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Snapshot) readMetadata() error {
	if provider := s.Metadata.Format.Provider; provider != "" && !strings.EqualFold(provider, "parquet") {
		return fault.New(fault.Query, "cannot read the Delta table '%s': data files in the format %q are not supported", s.Folder, provider)
	}
	err := json.Unmarshal([]byte(s.Metadata.SchemaString), &s.Schema)
	if err != nil || s.Schema.Name != "struct" {
		return damaged(s.Folder, "its schema cannot be read")
	}
	for _, name := range s.Metadata.PartitionColumns {
		if !slices.ContainsFunc(s.Schema.Fields, func(f Field) bool { return strings.EqualFold(f.Name, name) }) {
			return damaged(s.Folder, "the partition column %q is not in its schema", name)
		}
	}
	if err := s.checkTypeChanges(); err != nil {
		return err
	}
	return s.readMapping()
}

func (s *Snapshot) readMapping() error {
	s.Mapping = ColumnMapping(strings.ToLower(s.Metadata.Configuration["delta.columnMapping.mode"]))
	if s.Mapping == "" || s.Mapping == NoMapping || !slices.Contains(s.Protocol.NeededToRead(), "columnMapping") {
		s.Mapping = NoMapping
		return nil
	}
	if s.Mapping != MapByName && s.Mapping != MapByID {
		return fault.New(fault.Query, "cannot read the Delta table '%s': the column mapping %q is not supported", s.Folder, s.Mapping)
	}
	for field := range s.Schema.AllFields() {
		_, hasID := field.ID()
		if field.PhysicalName(s.Mapping) == "" || s.Mapping == MapByID && !hasID {
			return damaged(s.Folder, "it maps columns, but not %q", field.Name)
		}
	}
	return nil
}

// Files calls visit for each data file of the table, newest first. visit may keep what it is given.
func (s *Snapshot) Files(ctx context.Context, visit func(*Add) error) error {
	return s.segment.replay(ctx, fileColumns, func(action Action) error {
		if action.Add == nil {
			return nil
		}
		return visit(action.Add)
	})
}

// Replay calls visit for each action that still holds, other than the protocol and the metadata: the files of
// the table, the tombstones of those that were removed, and the last Txn and Domain of each name.
func (s *Snapshot) Replay(ctx context.Context, visit func(Action) error) error {
	return s.segment.replay(ctx, stateColumns, visit)
}

// damaged returns the error for a log that breaks the protocol. It wraps no cause, lest it pass for a missing table.
func damaged(folder, format string, args ...any) error {
	return fault.New(fault.Data, "the log of the Delta table '%s' is damaged: %s", folder, fmt.Sprintf(format, args...))
}
