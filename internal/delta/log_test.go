package delta_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const (
	plainProtocol = `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}`
	plainField    = `{"name":"n","type":"long","nullable":true,"metadata":{}}`
)

// handLog is the log of a table "t", which a test writes by hand.
type handLog struct {
	testing.TB
	fsys storage.FS
	dir  string
}

func newHandLog(t testing.TB) *handLog {
	root := t.TempDir()
	fsys, err := storage.New(storage.Config{Dir: root})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { fsys.Close() })
	return &handLog{TB: t, fsys: fsys, dir: filepath.Join(root, "t", delta.LogFolder)}
}

func (l *handLog) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *handLog) put(name, content string) {
	name = filepath.Join(l.dir, name)
	l.must(os.MkdirAll(filepath.Dir(name), 0o700))
	l.must(os.WriteFile(name, []byte(content), 0o600))
}

// take removes a file, and returns its content.
func (l *handLog) take(name string) string {
	content, err := os.ReadFile(filepath.Join(l.dir, name))
	l.must(err)
	l.must(os.Remove(filepath.Join(l.dir, name)))
	return string(content)
}

func versioned(version int, suffix string) string { return fmt.Sprintf("%020d.%s", version, suffix) }

func (l *handLog) commit(version int, actions ...string) {
	l.put(versioned(version, "json"), strings.Join(actions, "\n")+"\n")
}

func (l *handLog) open(version int64) *delta.Snapshot {
	l.Helper()
	s, err := delta.Open(l.Context(), l.fsys, "t", version)
	l.must(err)
	return s
}

// files returns the sorted paths of a version's files.
func (l *handLog) files(version int64) (string, error) {
	s, err := delta.Open(l.Context(), l.fsys, "t", version)
	if err != nil {
		return "", err
	}
	var paths []string
	err = s.Files(l.Context(), func(add *delta.Add) error {
		paths = append(paths, add.Path)
		return nil
	})
	slices.Sort(paths)
	return strings.Join(paths, " "), err
}

func (l *handLog) wantFiles(version int64, want string) {
	l.Helper()
	if got, err := l.files(version); err != nil || got != want {
		l.Errorf("version %d has %q, %v; want %q", version, got, err, want)
	}
}

func (l *handLog) wantError(version int64, want string) {
	l.Helper()
	got, err := l.files(version)
	if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, fs.ErrNotExist) {
		l.Errorf("version %d has %q, %v; want an error with %q", version, got, err, want)
	}
}

func metadataLine(field, configuration string) string {
	schema := `{"type":"struct","fields":[` + field + `]}`
	return fmt.Sprintf(`{"metaData":{"id":"x","format":{"provider":"parquet","options":{}},`+
		`"schemaString":%q,"partitionColumns":[],"configuration":{%s}}}`, schema, configuration)
}

func addLine(name string) string {
	return fmt.Sprintf(`{"add":{"path":%q,"partitionValues":{},"size":1}}`, name)
}

func removeLine(name string) string {
	return fmt.Sprintf(`{"remove":{"path":%q,"deletionTimestamp":%d}}`, name, time.Now().UnixMilli())
}

func withVector(line, id string) string {
	return strings.Replace(line, `"path"`, `"deletionVector":{"storageType":"u","pathOrInlineDv":"`+id+`","offset":1},"path"`, 1)
}

// threeVersions has the files a, then a b, then b c.
func threeVersions(t testing.TB) *handLog {
	l := newHandLog(t)
	l.commit(0, plainProtocol, metadataLine(plainField, ""), addLine("a"))
	l.commit(1, `{"commitInfo":{"timestamp":"noon","operation":"WRITE"}}`, `{"unheardOf":1}`, addLine("b"))
	l.commit(2, removeLine("a"), addLine("c"))
	return l
}

func TestEachVersionHasItsFiles(t *testing.T) {
	l := threeVersions(t)
	l.wantFiles(0, "a")
	l.wantFiles(1, "a b")
	l.wantFiles(delta.Latest, "b c")
	l.wantError(3, "its latest is 2")

	if _, err := delta.Open(t.Context(), l.fsys, "other", delta.Latest); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a folder without a log gives %v", err)
	}
}

func TestTheNewestMentionOfAFileHolds(t *testing.T) {
	cases := map[string]struct {
		commit []string
		want   string
	}{
		"added again":          {[]string{addLine("a"), addLine("b")}, "a b c"},
		"spelled another way":  {[]string{removeLine("%62")}, "c"},
		"removed, then added":  {[]string{removeLine("b"), addLine("b")}, "b c"},
		"given a vector":       {[]string{withVector(addLine("b"), "v"), removeLine("b")}, "b c"},
		"added with a vector":  {[]string{withVector(addLine("b"), "v")}, "b c"},
		"another vector's end": {[]string{withVector(removeLine("b"), "v")}, "b c"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			l := threeVersions(t)
			l.commit(3, c.commit...)
			l.wantFiles(3, c.want)
			l.must(l.open(2).WriteCheckpoint(t.Context()))
			l.wantFiles(3, c.want)
		})
	}
}

func TestADamagedLogIsAnError(t *testing.T) {
	cases := map[string]string{
		"":                                    "is empty",
		addLine("d")[:20]:                     "line 1",
		addLine("d") + "\n\x00\x00":           "line 2",
		`{"add":{"size":1}}`:                  "no path",
		addLine("d") + "\n" + removeLine("d"): "both adds and removes",
	}
	for content, want := range cases {
		l := threeVersions(t)
		l.put(versioned(3, "json"), content)
		l.wantError(delta.Latest, want)
		l.wantFiles(2, "b c")
	}

	l := threeVersions(t)
	l.take(versioned(1, "json"))
	l.wantError(delta.Latest, "the commit of version 1 is missing")
}

func TestWhatIsNotImplementedIsRefusedByName(t *testing.T) {
	const listing = `{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":[%q],"writerFeatures":[%[1]q]}}`
	changed := func(from, to string) string {
		change := fmt.Sprintf(`{"delta.typeChanges":[{"fromType":%q,"toType":%q}]}`, from, to)
		return metadataLine(strings.Replace(plainField, "{}", change, 1), "")
	}
	cases := map[string][]string{
		"catalogManaged":          {fmt.Sprintf(listing, "catalogManaged")},
		"reader version 4":        {`{"protocol":{"minReaderVersion":4,"minWriterVersion":7}}`},
		"from long to double":     {changed("long", "double")},
		"to decimal(10,3)":        {changed("decimal(10,2)", "decimal(10,3)")},
		`maps columns, but not "`: {fmt.Sprintf(listing, "columnMapping"), metadataLine(plainField, `"delta.columnMapping.mode":"name"`)},
	}
	for want, commit := range cases {
		l := threeVersions(t)
		l.commit(3, commit...)
		l.wantError(3, want)
	}

	l := threeVersions(t)
	l.commit(3, changed("integer", "decimal(12,2)"), `{"protocol":{"minReaderVersion":1,"minWriterVersion":3}}`)
	l.must(l.open(3).CheckWrite([]string{"appendOnly", "invariants", "checkConstraints"}))
	err := l.open(3).CheckWrite([]string{"appendOnly", "invariants"})
	if err == nil || !strings.Contains(err.Error(), "checkConstraints") {
		t.Errorf("writer version 3 gives %v", err)
	}
}

func TestPathsAreURIs(t *testing.T) {
	cases := []struct{ folder, uri, want string }{
		{"t", "x=a%253Ab/c+d%20e.parquet", "t/x=a%3Ab/c+d e.parquet"},
		{"t", "at=12:00/a", "t/at=12:00/a"},
		{"t", "file:/data/a%20b", "/data/a b"},
		{"t", "file:///data/a", "/data/a"},
		{"t", "s3a://bucket/a", "s3://bucket/a"},
		{"hdfs://node:8020/t", "/other/a", "hdfs://node:8020/other/a"},
		{"t", "100%", ""},
	}
	for _, c := range cases {
		got, err := (&delta.Snapshot{Folder: c.folder}).Locate(c.uri)
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s in %s is %q, %v; want %q", c.uri, c.folder, got, err, c.want)
		}
	}
}

func TestATimeFindsItsVersion(t *testing.T) {
	l := threeVersions(t)
	const stamped = `{"commitInfo":{"inCommitTimestamp":%d}}`
	l.commit(3, fmt.Sprintf(stamped, 5000),
		`{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["inCommitTimestamp"]}}`,
		metadataLine(plainField, `"delta.enableInCommitTimestamps":"true","delta.inCommitTimestampEnablementVersion":"3"`))
	l.commit(4, fmt.Sprintf(stamped, 6000))
	for version, millis := range []int64{1000, 3000, 2000} {
		l.must(os.Chtimes(filepath.Join(l.dir, versioned(version, "json")), time.Time{}, time.UnixMilli(millis)))
	}

	for millis, want := range map[int64]int64{1000: 0, 2999: 0, 3000: 1, 3001: 2, 4999: 2, 5000: 3, 9000: 4} {
		s, err := delta.OpenAt(t.Context(), l.fsys, "t", time.UnixMilli(millis))
		l.must(err)
		if s.Version != want {
			t.Errorf("at %d the version is %d, not %d", millis, s.Version, want)
		}
	}
	if _, err := delta.OpenAt(t.Context(), l.fsys, "t", time.UnixMilli(999)); err == nil {
		t.Error("a time before the first commit has a version")
	}

	history, err := l.open(delta.Latest).History(t.Context())
	l.must(err)
	var got []string
	for _, entry := range history {
		got = append(got, fmt.Sprint(entry.Version, "@", entry.Time.UnixMilli(), entry.Info.Operation))
	}
	if want := "4@6000 3@5000 2@3001 1@3000WRITE 0@1000"; strings.Join(got, " ") != want {
		t.Errorf("the history is %v; want %s", got, want)
	}
}

// farFS serves a local folder under a URL, and counts the files that are opened.
type farFS struct {
	storage.FS
	opened atomic.Int64
}

const farStore = "far://store/"

func (f *farFS) List(ctx context.Context, folder string) ([]storage.Info, error) {
	entries, err := f.FS.List(ctx, strings.TrimPrefix(folder, farStore))
	for i := range entries {
		entries[i].Name = storage.Join(folder, path.Base(entries[i].Name))
	}
	return entries, err
}

func (f *farFS) Open(ctx context.Context, name string) (storage.File, error) {
	f.opened.Add(1)
	return f.FS.Open(ctx, strings.TrimPrefix(name, farStore))
}

func TestRemoteCommitsAreFetchedOnceAndReadInOrder(t *testing.T) {
	const commits = 100
	l := newHandLog(t)
	l.commit(0, plainProtocol, metadataLine(plainField, ""), addLine("0"))
	for version := 1; version < commits; version++ {
		l.commit(version, removeLine(fmt.Sprint(version-1)), addLine(fmt.Sprint(version)))
	}

	far := &farFS{FS: l.fsys}
	s, err := delta.Open(t.Context(), far, farStore+"t", delta.Latest)
	l.must(err)
	var paths []string
	l.must(s.Files(t.Context(), func(add *delta.Add) error {
		paths = append(paths, add.Path)
		return nil
	}))
	if !slices.Equal(paths, []string{"99"}) || far.opened.Load() != commits {
		t.Errorf("got %v from %d requests", paths, far.opened.Load())
	}
}

func TestASchemaIsWrittenAsItWasRead(t *testing.T) {
	const text = `{"type":"struct","fields":[{"name":"m","type":{"type":"map","keyType":"string","valueType":` +
		`{"type":"array","elementType":"decimal(10,2)","containsNull":false},"valueContainsNull":true},"nullable":false,"metadata":{}}]}`
	var schema delta.Type
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		t.Fatal(err)
	}
	if written, err := json.Marshal(schema); err != nil || !bytes.Equal(written, []byte(text)) {
		t.Errorf("got %s, %v", written, err)
	}
}

func FuzzCommit(f *testing.F) {
	f.Add(strings.Join([]string{plainProtocol, metadataLine(plainField, ""), withVector(addLine("a"), "v"), removeLine("a")}, "\n"))
	l := newHandLog(f)
	f.Fuzz(func(t *testing.T, content string) {
		l.TB = t
		l.put(versioned(0, "json"), content)
		_, err := l.files(0)
		if err != nil && fault.KindOf(err) != fault.Data && fault.KindOf(err) != fault.Query {
			t.Errorf("%v blames neither the log nor a feature", err)
		}
	})
}
