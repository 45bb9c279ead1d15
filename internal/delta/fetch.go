package delta

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"mrsql/internal/fault"
	"mrsql/internal/storage/remote"
)

const (
	// So many commits of a remote log are fetched at once. One that is longer than smallCommit is read when its turn comes.
	commitsAhead = 32
	smallCommit  = 256 << 10
	// keptBytes bounds the fetched commits that are kept, since the search for the metadata and the replay both read them.
	keptBytes = 8 << 20
)

// fetchedCommits holds the content of some commits, by version.
type fetchedCommits struct {
	mu       sync.Mutex
	contents map[int64][]byte
	bytes    int
}

func (f *fetchedCommits) get(version int64) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.contents[version]
}

func (f *fetchedCommits) keep(version int64, content []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.contents == nil {
		f.contents = map[int64][]byte{}
	}
	if f.bytes+len(content) <= keptBytes {
		f.contents[version] = content
		f.bytes += len(content)
	}
}

// commitFile is a commit whose turn has come.
type commitFile struct {
	log     *listing
	version int64
	// content is nil unless it was fetched ahead.
	content []byte
	err     error
}

func (c commitFile) read(ctx context.Context, withoutFiles bool, visit func(Action) error) error {
	lines := jsonLines{folder: c.log.folder, name: CommitName(c.log.folder, c.version), withoutFiles: withoutFiles}
	switch {
	case c.err != nil:
		return c.err
	case c.content != nil:
		return lines.decode(ctx, bytes.NewReader(c.content), int64(len(c.content)), visit)
	default:
		return lines.read(ctx, c.log.fsys, visit)
	}
}

// eachCommit calls visit for the commits from one version down to another, until it fails.
func (l *listing) eachCommit(ctx context.Context, newest, oldest int64, visit func(commitFile) error) error {
	var fetching sync.WaitGroup
	defer fetching.Wait()
	fetchCtx, cancel := context.WithCancel(ctx)
	defer cancel()

	var queue []chan commitFile
	next := newest
	for range newest - oldest + 1 {
		for ; next >= oldest && len(queue) < commitsAhead; next-- {
			queue = append(queue, l.startFetch(fetchCtx, next, &fetching))
		}
		commit := <-queue[0]
		queue = queue[1:]
		if err := visit(commit); err != nil {
			return l.explainMissing(err)
		}
	}
	return nil
}

func (l *listing) startFetch(ctx context.Context, version int64, fetching *sync.WaitGroup) chan commitFile {
	done := make(chan commitFile, 1)
	commit := commitFile{log: l, version: version, content: l.fetched.get(version)}
	info, isRemote := l.known[CommitName(l.folder, version)]
	if commit.content != nil || !isRemote || info.Size > smallCommit {
		done <- commit
		return done
	}
	fetching.Go(func() {
		commit.content, commit.err = l.fetch(remote.Knowing(ctx, info), version)
		done <- commit
	})
	return done
}

func (l *listing) fetch(ctx context.Context, version int64) (content []byte, err error) {
	defer fault.Recover(&err)
	file, size, err := openSized(ctx, l.fsys, CommitName(l.folder, version))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content = make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), content); err != nil {
		return nil, err
	}
	l.fetched.keep(version, content)
	return content, nil
}

// explainMissing keeps a file that the log lacks from passing for a table that does not exist.
func (l *listing) explainMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return damaged(l.folder, "%v", err)
	}
	return err
}
