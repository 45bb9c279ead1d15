//go:build unix

package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// plant makes files that are so old.
func (l lake) plant(age time.Duration, names ...string) {
	l.Helper()
	for _, name := range names {
		name = filepath.Join(l.dir, name)
		must(l.T, os.MkdirAll(filepath.Dir(name), 0o777))
		must(l.T, os.WriteFile(name, nil, 0o666))
		must(l.T, os.Chtimes(name, time.Time{}, time.Now().Add(-age)))
	}
}

// append commits some actions as another program would.
func (l lake) append(version int, actions ...string) {
	l.Helper()
	name := filepath.Join(l.dir, fmt.Sprintf("t/_delta_log/%020d.json", version))
	must(l.T, os.WriteFile(name, []byte(strings.Join(actions, "\n")), 0o666))
}

func removal(path string, age time.Duration, more string) string {
	return fmt.Sprintf(`{"remove":{"path":%q,"dataChange":true,"deletionTimestamp":%d%s}}`, path, time.Now().Add(-age).UnixMilli(), more)
}

const day = 24 * time.Hour

func TestVacuumKeepsRetainedVersions(t *testing.T) {
	l := newLake(t, Options{})
	old := l.run("select distinct filename from t where p = 1")
	l.run("delete from t where id = 1; vacuum t")
	l.expect("vacuum t retain 0 hours dry run", old)
	l.expect("select sum(id) from delta_scan('t', version = 0)", "40495500")

	l.run("vacuum t retain 0 hours")
	l.expect("select sum(id) from t", "40495499")
	l.refuses("select sum(id) from delta_scan('t', version = 0)", old)
}

func TestVacuumGoesByTheTimeOfRemoval(t *testing.T) {
	const vector = "t/ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
	const deleted = `,"deletionVector":{"storageType":"u","pathOrInlineDv":"ab^-aqEH.-t@S}K{vb[*k^",` +
		`"offset":4,"sizeInBytes":40,"cardinality":6}`
	l := newLake(t, Options{})
	l.plant(30*day, "t/a b.parquet", "t/c.parquet", vector, "t/_change_data/new.parquet", "t/_change_data/old.parquet")
	l.append(1, removal("a%20b.parquet", 3*day, deleted), removal("c.parquet", 8*day, ""), `{"cdc":{"path":"_change_data/new.parquet"}}`)

	l.expect("vacuum t dry run", "t/_change_data/old.parquet t/c.parquet")
	l.expect("vacuum t retain 1000 hours dry run", "")
	l.amend(0, `"configuration":{}`, `"configuration":{"delta.deletedFileRetentionDuration":"interval 2 days"}`)
	l.expect("vacuum t dry run", "t/_change_data/old.parquet t/a b.parquet "+vector+" t/c.parquet")
	l.amend(0, "interval 2 days", "soon")
	l.refuses("vacuum t", "delta.deletedFileRetentionDuration")
}

func TestVacuumRemovesOnlyTheTablesOwn(t *testing.T) {
	l := newLake(t, Options{})
	l.plant(time.Hour, "t/p=0/being-written.parquet")
	l.plant(30*day, "t/p=0/abandoned.parquet", "t/notes.txt", "t/_state/a.parquet", "t/.hidden/a.parquet", "t/_a.parquet",
		"t/inner/_delta_log/0.json", "t/inner/a.parquet", "outside/a.parquet", "outside/b.parquet",
		"t/absolute.parquet", "t/target.parquet")
	must(t, os.Symlink("../outside", filepath.Join(l.dir, "t/p=9")))
	must(t, os.Symlink("../outside/a.parquet", filepath.Join(l.dir, "t/link.parquet")))
	must(t, os.Symlink("target.parquet", filepath.Join(l.dir, "t/live.parquet")))
	add := func(path string) string {
		return fmt.Sprintf(`{"add":{"path":%q,"partitionValues":{"p":"0"},"size":1,"modificationTime":1,"dataChange":true}}`, path)
	}
	l.append(1, add("file://"+l.dir+"/t/absolute.parquet"), add("live.parquet"),
		removal(l.dir+"/outside/a.parquet", 30*day, ""), removal("../outside/b.parquet", 30*day, ""), removal("p=9/a.parquet", 30*day, ""))

	before := len(filesBelow(t, l.dir))
	l.expect("vacuum t retain 0 hours dry run", "t/p=0/abandoned.parquet")
	l.run("vacuum t retain 0 hours")
	if after := filesBelow(t, l.dir); len(after) != before-1 {
		t.Errorf("of %d files, these are left: %v", before, after)
	}
}

func filesBelow(t *testing.T, dir string) (names []string) {
	must(t, filepath.WalkDir(dir, func(name string, _ os.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return names
}
