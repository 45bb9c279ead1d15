package hdfs

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/proto"

	"mrsql/internal/storage"
)

func (f *fixture) openNoise(size int) (storage.File, []byte) {
	content := noise(size, 1)
	check(f.t, f.write("a", content, storage.Refuse))
	file := must(f.Open(f.t.Context(), "a"))
	f.t.Cleanup(func() { _ = file.Close() })
	return file, content
}

func expectRange(t *testing.T, file storage.File, content []byte, offset, length int) {
	t.Helper()
	want := content[min(offset, len(content)):min(offset+length, len(content))]
	got := make([]byte, length)
	n, err := file.ReadAt(got, int64(offset))
	if !bytes.Equal(got[:n], want) || errors.Is(err, io.EOF) != (len(want) < length) {
		t.Errorf("%d bytes at %d: got %d (%v), or the wrong ones", length, offset, n, err)
	}
}

func TestServicesHDFSReadsAnywhere(t *testing.T) {
	file, content := newFixture(t).openNoise(3*testBlock + 777)
	var readers sync.WaitGroup
	for seed := range uint64(3) {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 60 {
				nearBlock := random.IntN(4)*testBlock + random.IntN(1<<random.IntN(21)) - random.IntN(1<<random.IntN(16))
				expectRange(t, file, content, max(nearBlock, 0), 1+random.IntN(1<<random.IntN(21)))
			}
		})
	}
	readers.Wait()
}

func TestServicesHDFSSplitsOpenEachBlockOnce(t *testing.T) {
	const blocks, slack = 4, 1 << 10
	f := newFixture(t)
	_, content := f.openNoise(blocks * testBlock)
	for _, order := range [][]int{{0, 1, 2, 3}, {0, 2, 1, 3}} {
		for _, header := range []int{0, 50} {
			file := must(f.Open(t.Context(), "a"))
			f.dataNodes.opened.Store(0)
			for _, split := range order {
				expectRange(t, file, content, max(header+split*testBlock-1, 0), testBlock+slack)
			}
			check(t, file.Close())

			// A split that starts in the last byte of a block that nobody has read must open that.
			most := int64(blocks)
			if header == 0 && order[1] == 2 {
				most += 2
			}
			if opened := f.dataNodes.opened.Load(); opened > most {
				t.Errorf("in the order %v after a header of %d, blocks were opened %d times", order, header, opened)
			}
		}
	}
}

func TestServicesHDFSOneCursorServesBlocksInAnyOrder(t *testing.T) {
	opened, content := newFixture(t).openNoise(4 * testBlock)
	for _, block := range []int{2, 0, 3, 1, 1, 0} {
		expectRange(t, opened, content, block*testBlock, testBlock)
	}
	if f := opened.(*file); len(f.idle) != 0 || len(f.spare) != 1 {
		t.Errorf("there are %d idle cursors and %d spare, want one spare", len(f.idle), len(f.spare))
	}
}

func TestServicesHDFSFileReplacedWhileRead(t *testing.T) {
	f := newFixture(t)
	file, content := f.openNoise(2 * testBlock)
	before := must(f.Stat(t.Context(), "a"))
	check(t, f.write("a", noise(len(content), 2), storage.Replace))

	_, err := file.ReadAt(make([]byte, 10), testBlock)
	expectError(t, err, "a changed while")
	after := must(f.Stat(t.Context(), "a"))
	if stamp := after.Stamp(after.ModTime); stamp == "" || stamp == before.Stamp(after.ModTime) {
		t.Errorf("the new file has the stamp %q", stamp)
	}
}

func TestErasureCodedFileIsRefused(t *testing.T) {
	const policyField = 17
	var status hdfs.FileStatus
	check(t, checkReplicated(&status))
	check(t, proto.UnmarshalOptions{AllowPartial: true}.Unmarshal(message{}.text(policyField, ""), &status))
	expectError(t, checkReplicated(&status), "erasure-coded")
}

func TestServicesHDFSFileStillBeingWritten(t *testing.T) {
	f := newFixture(t)
	writer := must(f.client.Create(f.at("log")))
	must(writer.Write([]byte("a line\n")))
	check(t, writer.Sync())
	_, err := f.read("log")
	expectError(t, err, f.at("log"), "still being written")

	check(t, f.write("empty", nil, storage.Refuse))
	f.expectContent("empty", "")
	check(t, writer.Abandon())
}
