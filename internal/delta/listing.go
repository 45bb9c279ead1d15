package delta

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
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
	names, err := fsys.Names(ctx, storage.Join(folder, LogFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	slices.Sort(names)
	l := &listing{fsys: fsys, folder: folder, latest: -1}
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
		return nil, storage.Mark(fault.New(fault.Data, "'%s' is not a Delta table: it has no commit in %s", folder, LogFolder), fs.ErrNotExist)
	}
	return l, nil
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

// segmentOf returns the newest checkpoint that a version can start from, and the commits after it.
func (l *listing) segmentOf(version int64) (*segment, error) {
	if version == Latest {
		version = l.latest
	}
	if version < 0 || version > l.latest {
		return nil, fault.New(fault.Query, "the Delta table '%s' has no version %d: its latest is %d", l.folder, version, l.latest)
	}
	s := &segment{fsys: l.fsys, folder: l.folder, version: version, checkpoint: checkpoint{version: -1}}
	later, _ := slices.BinarySearchFunc(l.checkpoints, version+1, func(c checkpoint, v int64) int { return cmp.Compare(c.version, v) })
	if later > 0 {
		s.checkpoint = l.checkpoints[later-1]
	}
	for needed := version; needed > s.checkpoint.version; needed-- {
		if _, found := slices.BinarySearch(l.commits, needed); !found {
			return nil, l.errMissing(version, needed)
		}
	}
	return s, nil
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
