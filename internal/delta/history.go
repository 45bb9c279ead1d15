package delta

import (
	"context"
	"errors"
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// HistoryEntry is a commit that the log still has.
type HistoryEntry struct {
	Version int64
	// Time is the one that OpenAt goes by.
	Time time.Time
	// Info is empty if the commit has none.
	Info CommitInfo
}

// History returns the commits up to the snapshot's, newest first, as far back as the log has them all.
func (s *Snapshot) History(ctx context.Context) ([]HistoryEntry, error) {
	history, err := s.fileTimes(ctx)
	if err != nil || len(history) == 0 {
		return nil, err
	}
	oldest := history[0].Version
	err = s.segment.eachCommit(ctx, s.Version, oldest, func(commit commitFile) error {
		return s.describe(ctx, commit, &history[commit.version-oldest])
	})
	slices.Reverse(history)
	return history, err
}

// OpenAt is Open for the version that was the latest at a time.
func OpenAt(ctx context.Context, fsys storage.FS, folder string, at time.Time) (*Snapshot, error) {
	latest, err := Open(ctx, fsys, folder, Latest)
	if err != nil {
		return nil, err
	}
	history, err := latest.fileTimes(ctx)
	if err != nil {
		return nil, err
	}
	if len(history) == 0 {
		return nil, fault.New(fault.Query, "the log of the Delta table '%s' has no commit to tell the time of its versions", folder)
	}

	// Commits with a time of their own come last, and are searched first: a copy of the table renews the others' times.
	stamped := sort.Search(len(history), func(i int) bool { return latest.hasOwnTime(history[i].Version) })
	for _, era := range [][]HistoryEntry{history[stamped:], history[:stamped]} {
		count, err := latest.countUntil(ctx, era, at)
		if err != nil {
			return nil, err
		}
		if count > 0 {
			return latest.segment.open(ctx, era[count-1].Version)
		}
	}
	const layout = "2006-01-02 15:04:05.999"
	return nil, fault.New(fault.Query, "the Delta table '%s' has no version as old as %s: the oldest in its log is of %s UTC",
		folder, at.UTC().Format(layout), history[0].Time.Format(layout))
}

// countUntil counts the entries that are no later than a time. It reads only the commits that it looks at.
func (s *Snapshot) countUntil(ctx context.Context, history []HistoryEntry, at time.Time) (count int, err error) {
	count = sort.Search(len(history), func(i int) bool {
		entry := &history[i]
		if err == nil && s.hasOwnTime(entry.Version) {
			err = s.describe(ctx, commitFile{log: s.segment.listing, version: entry.Version}, entry)
		}
		return entry.Time.After(at)
	})
	return count, s.segment.explainMissing(err)
}

// fileTimes returns the commits, oldest first, with the times of their files. As in Spark, each is after the one before.
func (s *Snapshot) fileTimes(ctx context.Context) ([]HistoryEntry, error) {
	entries, err := s.segment.fsys.List(ctx, storage.Join(s.Folder, LogFolder))
	if err != nil {
		return nil, err
	}
	var history []HistoryEntry
	for _, entry := range entries {
		version, suffix, ok := splitVersion(path.Base(entry.Name))
		if !ok || suffix != ".json" || version > s.Version {
			continue
		}
		modified := entry.ModTime.UTC().Truncate(time.Millisecond)
		switch last := len(history) - 1; {
		case last < 0 || history[last].Version != version-1:
			history = history[:0]
		case !modified.After(history[last].Time):
			modified = history[last].Time.Add(time.Millisecond)
		}
		history = append(history, HistoryEntry{Version: version, Time: modified})
	}
	if len(history) == 0 || history[len(history)-1].Version != s.Version {
		return nil, nil
	}
	return history, nil
}

// hasOwnTime reports whether a version must have an in-commit timestamp.
func (s *Snapshot) hasOwnTime(version int64) bool {
	settings := s.Metadata.Configuration
	if !slices.Contains(s.Protocol.WriterFeatures, "inCommitTimestamp") ||
		!strings.EqualFold(settings["delta.enableInCommitTimestamps"], "true") {
		return false
	}
	since, err := strconv.ParseInt(settings["delta.inCommitTimestampEnablementVersion"], 10, 64)
	return err != nil || version >= since
}

// describe fills in what a commit says of itself.
func (s *Snapshot) describe(ctx context.Context, commit commitFile, entry *HistoryEntry) error {
	err := commit.read(ctx, true, func(action Action) error {
		if action.CommitInfo == nil {
			return nil
		}
		entry.Info = *action.CommitInfo
		return errEnough
	})
	switch {
	case err != nil && !errors.Is(err, errEnough):
		return err
	case !s.hasOwnTime(entry.Version):
		return nil
	case entry.Info.InCommitTimestamp == nil:
		return damaged(s.Folder, "version %d lacks its in-commit timestamp", entry.Version)
	}
	entry.Time = time.UnixMilli(*entry.Info.InCommitTimestamp).UTC()
	return nil
}
