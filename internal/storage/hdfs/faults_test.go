package hdfs

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mrsql/internal/storage"
)

func TestServicesHDFSNameNodeDown(t *testing.T) {
	t.Parallel()
	for _, stalls := range []bool{false, true} {
		t.Run(failureName(stalls), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			check(t, f.write("a", []byte("old"), storage.Refuse))
			draft := must(f.Create(t.Context(), "a", storage.Replace))
			must(draft.Write([]byte("new")))

			f.nameNodes.failAfter(0, stalls)
			expectError(t, draft.Commit(), f.at("a"), "NameNode at", "does not answer")
			_, err := f.read("a")
			expectError(t, err, f.at("a"), "NameNode at", "does not answer")
			if !errors.Is(err, storage.ErrUnavailable) {
				t.Error("the failure is not marked as one that may pass")
			}

			other := newFixture(t)
			other.expectContent(f.dir.child("a").url(), "old")
			check(t, other.client.RemoveAll(f.dir.path))
		})
	}
}

func failureName(stalls bool) string {
	if stalls {
		return "silent"
	}
	return "cut"
}

// TestServicesHDFSSafeMode stops all writes to the cluster for a moment, so no other package may be tested beside it.
func TestServicesHDFSSafeMode(t *testing.T) {
	const leave, enter = 1, 2
	f := newFixture(t)
	check(t, f.write("a", []byte("old"), storage.Refuse))
	draft := must(f.Create(t.Context(), "a", storage.Replace))
	must(draft.Write([]byte("new")))

	must(f.call(t.Context(), "setSafeMode", message{}.number(1, enter)))
	defer func() { must(f.call(t.Context(), "setSafeMode", message{}.number(1, leave))) }()
	expectError(t, draft.Commit(), f.at("a"), "safe mode")
	expectError(t, f.write("b", nil, storage.Refuse), f.at("b"), "safe mode")
	_, err := f.Lock(t.Context(), "a")
	expectError(t, err, f.at("a"), "safe mode")
	f.expectContent("a", "old")
}

func TestServicesHDFSDataNodeDies(t *testing.T) {
	t.Parallel()
	for _, stalls := range []bool{false, true} {
		t.Run(failureName(stalls), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			content := noise(3*testBlock, 3)
			check(t, f.write("a", content, storage.Refuse))

			f.dataNodes.failAfter(testBlock/2, stalls)
			_, err := f.read("a")
			expectError(t, err, f.at("a"), "DataNode at", "does not answer")
			f.dataNodes.failAfter(3*testBlock/2, stalls)
			expectError(t, f.write("a", noise(3*testBlock, 4), storage.Replace), f.at("a"), "DataNode at")

			f.dataNodes.limited.Store(false)
			f.expectContent("a", string(content))
			f.expectNames(".", "a")
		})
	}
}

// blockFile returns where the DataNode, which runs on this machine, keeps the block with some content.
func (f *fixture) blockFile(content []byte) string {
	root := f.cluster.conf["hadoop.tmp.dir"]
	if root == "" {
		f.t.Skip("Hadoop's configuration does not say where the DataNode's files are")
	}
	var found string
	check(f.t, filepath.WalkDir(root, func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || !strings.HasPrefix(entry.Name(), "blk_") {
			return nil
		}
		info, err := entry.Info()
		if err == nil && info.Size() == int64(len(content)) {
			stored, _ := os.ReadFile(name) // the blocks of other tests may be going
			if bytes.Equal(stored, content) {
				found = name
			}
		}
		return nil
	}))
	return found
}

func TestServicesHDFSLostBlock(t *testing.T) {
	damage := func(name string) error { return os.WriteFile(name, noise(testBlock, 0), 0o600) }
	for how, lose := range map[string]func(string) error{"removed": os.Remove, "damaged": damage} {
		t.Run(how, func(t *testing.T) {
			f := newFixture(t)
			block := append([]byte(f.dir.path), noise(testBlock, 5)...)[:testBlock]
			check(t, f.write("a", append(noise(testBlock, 6), block...), storage.Refuse))
			check(t, lose(f.blockFile(block)))
			_, err := f.read("a")
			expectError(t, err, f.at("a"), "block at byte 1048576 is missing or damaged")
		})
	}
}

func TestServicesHDFSQuota(t *testing.T) {
	const unchanged = math.MaxInt64
	f := newFixture(t)
	check(t, f.write("a", []byte("old"), storage.Refuse))

	must(f.call(t.Context(), "setQuota", message{}.text(1, f.dir.path).number(2, unchanged).number(3, 2*testBlock)))
	expectError(t, f.write("a", noise(3*testBlock, 7), storage.Replace), f.at("a"), "DiskSpace quota")
	must(f.call(t.Context(), "setQuota", message{}.text(1, f.dir.path).number(2, 2).number(3, unchanged)))
	expectError(t, f.write("b", nil, storage.Refuse), f.at("b"), "NameSpace quota")

	f.expectContent("a", "old")
	f.expectNames(".", "a")
}

func TestServicesHDFSPermissions(t *testing.T) {
	f := newFixture(t)
	check(t, f.write("open", []byte("old"), storage.Refuse))
	check(t, f.write("secret", []byte("old"), storage.Refuse))
	check(t, f.client.Chmod(f.at("secret"), 0o600))
	check(t, f.client.Mkdir(f.at("closed"), 0o700))

	t.Setenv("HADOOP_USER_NAME", "guest")
	guest := &fixture{t: t, store: must(open(storage.Config{Dir: f.dir.url()})).(*store)}
	const denied = "permission denied for the user guest"
	_, err := guest.read("secret")
	expectError(t, err, f.at("secret"), denied)
	_, err = guest.List(t.Context(), "closed")
	expectError(t, err, f.at("closed"), denied)
	expectError(t, guest.write("open", nil, storage.Replace), f.at("open"), denied)
	_, err = guest.Lock(t.Context(), "open")
	if !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a lock gives %v", err)
	}
	_, err = guest.Stat(t.Context(), "open/below")
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a path through a file gives %v", err)
	}
	guest.expectContent("open", "old")

	check(t, f.write("secret", []byte("new"), storage.Replace))
	if mode := must(f.client.Stat(f.at("secret"))).Mode(); mode != 0o600 {
		t.Errorf("a replaced file has the mode %v", mode)
	}
}
