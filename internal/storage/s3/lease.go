package s3

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	mathrand "math/rand/v2"
	"net/http"
	"path"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	// leaseTerm is how long a waiter must see a lease unchanged before it takes it over. Each side
	// measures that on its own clock, so the clocks need not agree.
	leaseTerm = 10 * time.Second
	// renewAfter is the age at which the holder rewrites its lease.
	renewAfter = leaseTerm / 5
	// leasePoll is about the pause between a waiter's looks.
	leasePoll = 100 * time.Millisecond
)

// lease is the Lock of a name: an object beside it, which is only ever written on a condition.
type lease struct {
	ctx            context.Context
	store          *store
	target, object object
	stop           context.CancelFunc
	renewing       sync.WaitGroup

	mu      sync.Mutex
	etag    string
	renewed time.Time
}

func (s *store) Lock(ctx context.Context, name string) (storage.Lock, error) {
	target, err := s.object(name)
	if err != nil {
		return nil, err
	}
	parent, base := path.Split(target.key)
	l := &lease{
		ctx: context.WithoutCancel(ctx), store: s,
		target: target, object: object{target.name, target.bucket, parent + ".mrsql-lease-" + base},
	}
	if err := l.acquire(ctx); statusOf(err) == http.StatusForbidden {
		return nil, storage.Mark(s.failure("lock", target, err), fs.ErrPermission)
	} else if err != nil {
		return nil, s.failure("lock", target, err)
	}

	held, stop := context.WithCancel(l.ctx)
	l.stop = stop
	l.renewing.Go(func() {
		for pause(held, renewAfter/2) == nil {
			_ = l.Check() // the holder checks for itself before it changes anything
		}
	})
	return l, nil
}

func (l *lease) acquire(ctx context.Context) error {
	var seen string
	var since time.Time
	for {
		found, err := l.store.client.StatObject(ctx, l.object.bucket, l.object.key, minio.StatObjectOptions{})
		switch {
		case statusOf(err) == http.StatusNotFound:
			err = l.write("")
		case err != nil:
		case found.ETag != seen:
			seen = found.ETag
			since = time.Now()
			err = fs.ErrExist
		case time.Since(since) > leaseTerm:
			err = l.write(seen)
		default:
			err = fs.ErrExist
		}
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := pause(ctx, leasePoll/2+mathrand.N(leasePoll)); err != nil {
			return err
		}
	}
}

// write replaces the lease that has an ETag, or makes one where there is none. The error is fs.ErrExist if another came first.
func (l *lease) write(over string) error {
	var options minio.PutObjectOptions
	if over == "" {
		options.SetMatchETagExcept("*")
	} else {
		options.SetMatchETag(over)
	}
	ctx, cancel := context.WithTimeout(l.ctx, leaseTerm)
	defer cancel()

	started := time.Now()
	etag, err := l.store.put(ctx, l.object, []byte(rand.Text()), options)
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return fs.ErrExist
	} else if err != nil {
		return err
	}
	l.etag, l.renewed = etag, started
	return nil
}

// Check renews the lease unless most of its term is still ahead.
func (l *lease) Check() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.renewed) < renewAfter {
		return nil
	}
	err := l.write(l.etag)
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Resource, "another writer took over %s while this one was stalled; run the statement again", l.target.name)
	} else if err != nil {
		return l.store.failure("keep the lease on", l.target, err)
	}
	return nil
}

func (l *lease) Close() error {
	l.stop()
	l.renewing.Wait()
	if err := l.Check(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(l.ctx, leaseTerm/2)
	defer cancel()
	return l.store.remove(ctx, l.object)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
