package hdfs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"sync"
	"time"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	leasePrefix = ".mrsql-lease-"
	// leaseTerm is how long a waiter must see a lease unchanged before it takes it over. Each side
	// measures that on its own clock, so the clocks need not agree.
	leaseTerm = 10 * time.Second
	// renewAfter is the age at which the holder renews its lease.
	renewAfter = leaseTerm / 5
)

// lease is the Lock of a name: a folder beside it that holds one token. Renewing it and taking it over are both a
// rename of the token that was last seen, which only one of two can do. HDFS's own leases last a minute past a kill.
type lease struct {
	entry
	store    *store
	folder   string
	stop     context.CancelFunc
	renewing sync.WaitGroup

	mu      sync.Mutex
	token   string
	renewed time.Time
}

func (s *store) Lock(ctx context.Context, name string) (storage.Lock, error) {
	e, err := s.reach(ctx, "write", name)
	if err != nil {
		return nil, err
	}
	l := &lease{entry: e, store: s, folder: e.beside(leasePrefix)}
	if err := l.acquire(ctx); err != nil {
		return nil, e.failure("write", err)
	}

	held, stop := context.WithCancel(context.WithoutCancel(ctx))
	l.stop = stop
	l.renewing.Go(func() {
		for pause(held, renewAfter/2) == nil {
			_ = l.Check() // the holder checks for itself before it changes anything
		}
	})
	e.sweep()
	return l, nil
}

func (l *lease) acquire(ctx context.Context) error {
	var seen string
	var since time.Time
	for wait := time.Millisecond; ; wait = min(2*wait, longestPause) {
		tokens, err := l.client.ReadDir(l.folder)
		switch {
		case isMissing(err), err == nil && len(tokens) == 0:
			err = l.create()
		case err != nil:
		case tokens[0].Name() != seen:
			seen = tokens[0].Name()
			since = time.Now()
			err = fs.ErrExist
		case time.Since(since) > leaseTerm:
			err = l.replace(seen)
		default:
			err = fs.ErrExist
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := pause(ctx, wait); err != nil {
			return err
		}
	}
}

// create makes the folder appear with its token. The error is fs.ErrExist if another came first.
func (l *lease) create() error {
	_ = l.client.Remove(l.folder) // only if it is empty, as a holder that is leaving has it
	if err := l.makeFolders(path.Dir(l.folder)); err != nil {
		return err
	}
	draft := l.draftPath()
	defer func() { _ = l.client.RemoveAll(draft) }()

	l.token = rand.Text()
	l.renewed = time.Now()
	// Whoever may write the table must be able to take the token over.
	for _, folder := range []string{draft, path.Join(draft, l.token)} {
		if err := l.client.Mkdir(folder, fs.ModePerm); err != nil {
			return err
		}
	}
	return l.claim(draft, l.folder)
}

// replace renames a token. The error is fs.ErrExist if another came first.
func (l *lease) replace(old string) error {
	token := rand.Text()
	started := time.Now()
	err := l.move(l.client.Rename, path.Join(l.folder, old), path.Join(l.folder, token))
	if isMissing(err) {
		return fs.ErrExist
	} else if err != nil {
		return err
	}
	l.token = token
	l.renewed = started
	return nil
}

// Check renews the lease unless most of its term is still ahead.
func (l *lease) Check() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.renewed) < renewAfter {
		return nil
	}
	err := l.replace(l.token)
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Resource, "another writer took over %s while this one was stalled; run the statement again", l.name)
	}
	return l.failure("keep the lease on", err)
}

func (l *lease) Close() error {
	l.stop()
	l.renewing.Wait()
	if err := l.client.Remove(path.Join(l.folder, l.token)); err != nil {
		return l.failure("end the lease on", err)
	}
	_ = l.client.Remove(l.folder) // the next holder may have come
	return nil
}
