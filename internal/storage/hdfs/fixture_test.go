package hdfs

import (
	"context"
	"crypto/rand"
	"io"
	mathrand "math/rand/v2"
	"net"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/internal/needs"
	"mrsql/internal/storage"
)

// testBlock is the smallest block that a NameNode allows by default.
const testBlock = 1 << 20

// fixture is a store in a new folder of the real HDFS, with a connection of its own that a test can disturb.
type fixture struct {
	*store
	*cluster
	t *testing.T

	nameNodes, dataNodes line
}

// line stands between the client and one kind of server.
type line struct {
	opened atomic.Int64
	// left is how many more bytes pass, either way, if limited is set. Then the line is cut or, if stalls is set, silent.
	left            atomic.Int64
	limited, stalls atomic.Bool
}

func (l *line) failAfter(bytes int64, stalls bool) {
	l.left.Store(bytes)
	l.stalls.Store(stalls)
	l.limited.Store(true)
}

// relay copies one direction of a connection.
func (l *line) relay(to, from net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		spent := l.limited.Load() && l.left.Add(-int64(n)) < 0
		if err == nil && spent && l.stalls.Load() {
			continue
		}
		if err == nil && !spent {
			_, err = to.Write(buffer[:n])
		}
		if err != nil || spent {
			_ = to.Close()
			_ = from.Close()
			return
		}
	}
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	address := needs.Service(t, "MRSQL_TEST_HDFS")
	f := &fixture{t: t, store: &store{settings: must(loadSettings(storage.Config{})), clusters: &sync.Map{}}}
	f.cluster = f.clusterOf(strings.TrimPrefix(address, "hdfs://"))
	f.patience = 3 * time.Second
	f.dial = f.dialThroughLine
	f.dir = must(f.reach(t.Context(), "use", address+"/mrsql-test-"+rand.Text()))
	f.defaults.BlockSize = testBlock
	check(t, f.makeFolders(f.dir.path))
	t.Cleanup(func() {
		_ = f.client.RemoveAll(f.dir.path) // a test may have cut the line
		_ = f.client.Close()
	})
	return f
}

func (f *fixture) dialThroughLine(ctx context.Context, network, address string) (net.Conn, error) {
	l := &f.dataNodes
	if slices.Contains(f.addresses, address) {
		l = &f.nameNodes
	}
	l.opened.Add(1)
	var dialer net.Dialer
	server, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	go l.relay(server, far)
	go l.relay(far, server)
	return near, nil
}

func (f *fixture) at(name string) string { return path.Join(f.dir.path, name) }

func (f *fixture) write(name string, content []byte, existing storage.Existing) error {
	draft, err := f.Create(f.t.Context(), name, existing)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(content); err != nil {
		return err
	}
	return draft.Commit()
}

func (f *fixture) read(name string) ([]byte, error) {
	file, err := f.Open(f.t.Context(), name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content := make([]byte, must(file.Info()).Size)
	_, err = io.ReadFull(io.NewSectionReader(file, 0, int64(len(content))), content)
	return content, err
}

func (f *fixture) expectContent(name, want string) {
	f.t.Helper()
	got, err := f.read(name)
	if err != nil || string(got) != want {
		f.t.Fatalf("%s holds %.40q (%v), want %.40q", name, got, err, want)
	}
}

func (f *fixture) expectNames(folder string, want ...string) {
	f.t.Helper()
	got, err := f.Names(f.t.Context(), folder)
	if err != nil || !slices.Equal(got, want) {
		f.t.Fatalf("%s holds %q (%v), want %q", folder, got, err, want)
	}
}

func noise(size int, seed byte) []byte {
	content := make([]byte, size)
	must(mathrand.NewChaCha8([32]byte{seed}).Read(content))
	return content
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}
