package delta

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// listing is the commits and checkpoints in a log's folder. _last_checkpoint is never read: it only
// says where a listing might start, and so one that is missing, stale or damaged does no harm.
type listing struct {
	fsys   storage.FS
	folder string
	// commits and checkpoints are in the order of their versions.
	commits     []int64
	checkpoints []checkpoint
	// latest is the highest version that any file bears witness to.
	latest int64
	// known has what a remote store told of each file, by its name, which spares a request when it is opened.
	known   map[string]storage.Info
	fetched fetchedCommits
}

// checkpoint is a checkpoint with all its parts.
type checkpoint struct {
	version int64
	parts   []string
}

const versionDigits = 20

// checkpointSuffix matches what follows the version in the name of a classic, a multi-part or a V2 checkpoint.
var checkpointSuffix = regexp.MustCompile(`^\.checkpoint\.(?:parquet|(\d{10})\.(\d{10})\.parquet|[0-9a-fA-F-]{36}\.(?:json|parquet))$`)

func listLog(ctx context.Context, fsys storage.FS, folder string) (*listing, error) {
	l := &listing{fsys: fsys, folder: folder, latest: -1}
	names, err := l.names(ctx)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slices.Sort(names)
	unfinished := map[partSet][]string{}
	for _, name := range names {
		version, suffix, ok := splitVersion(name)
		switch {
		case ok && suffix == ".json":
			l.commits = append(l.commits, version)
			l.latest = version
		case ok && checkpointSuffix.MatchString(suffix):
			l.addCheckpointPart(version, name, unfinished)
			l.latest = version
		}
	}
	if l.latest < 0 {
		noCommit := fault.New(fault.Data, "'%s' is not a Delta table: it has no commit in %s", folder, LogFolder)
		return nil, storage.Mark(noCommit, fs.ErrNotExist)
	}
	return l, nil
}

func (l *listing) names(ctx context.Context) ([]string, error) {
	folder := storage.Join(l.folder, LogFolder)
	if storage.Scheme(folder) == "" {
		return l.fsys.Names(ctx, folder)
	}
	entries, err := l.fsys.List(ctx, folder)
	l.known = make(map[string]storage.Info, len(entries))
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = path.Base(entry.Name)
		l.known[entry.Name] = entry
	}
	return names, err
}

func (l *listing) stat(ctx context.Context, name string) (storage.Info, error) {
	if info, ok := l.known[name]; ok {
		return info, nil
	}
	return l.fsys.Stat(ctx, name)
}

func splitVersion(name string) (version int64, suffix string, ok bool) {
	if len(name) <= versionDigits {
		return 0, "", false
	}
	number, err := strconv.ParseUint(name[:versionDigits], 10, 62)
	return int64(number), name[versionDigits:], err == nil
}

// partSet tells the multi-part checkpoints apart: two writers may have split one version differently.
type partSet struct {
	version int64
	count   int
}

// addCheckpointPart lists a checkpoint once its last part has come. Parts come in order, so a gap leaves it unfinished.
func (l *listing) addCheckpointPart(version int64, name string, unfinished map[partSet][]string) {
	match := checkpointSuffix.FindStringSubmatch(name[versionDigits:])
	parts := []string{logName(l.folder, name)}
	if match[1] != "" {
		number, _ := strconv.Atoi(match[1])
		count, _ := strconv.Atoi(match[2])
		set := partSet{version, count}
		if number != len(unfinished[set])+1 {
			return
		}
		parts = append(unfinished[set], parts...)
		unfinished[set] = parts
		if number != count {
			return
		}
	}
	l.checkpoints = append(l.checkpoints, checkpoint{version, parts})
}

// starts returns the checkpoints that a version can be read from, newest first, and then the start of the log.
func (l *listing) starts(version int64) []checkpoint {
	var starts []checkpoint
	for _, c := range slices.Backward(l.checkpoints) {
		if c.version <= version {
			starts = append(starts, c)
		}
	}
	return append(starts, checkpoint{version: -1})
}

// checkCommits returns an error unless the log has every commit after one version and up to another.
func (l *listing) checkCommits(ctx context.Context, after, version int64) error {
	for needed := version; needed > after; needed-- {
		if _, listed := slices.BinarySearch(l.commits, needed); listed {
			continue
		}
		// A listing may miss a file that was made while it ran, and yet show a later one.
		_, err := l.fsys.Stat(ctx, CommitName(l.folder, needed))
		if errors.Is(err, fs.ErrNotExist) {
			return l.errMissing(version, needed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// errMissing tells a version whose commits have been cleaned away from a log with a hole in it.
func (l *listing) errMissing(version, missing int64) error {
	for _, c := range l.checkpoints {
		if c.version > version {
			return fault.New(fault.Query, "the log of the Delta table '%s' no longer has version %d: the next that it has is %d",
				l.folder, version, c.version)
		}
	}
	return damaged(l.folder, "the commit of version %d is missing", missing)
}
