//go:build linux || darwin

package engine

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mrsql/catalog/cache"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/storage/faulty"
	"mrsql/plan/stage"
)

const (
	fromCache  = "from the cache"
	everything = "select * from t"
)

// later is a clock by which the files that a test has just written are old.
func later() time.Time { return time.Now().Add(time.Minute) }

// Small splits make small blocks, so that a little table has many.
func withCache(config cache.Config) Options {
	config.Now = later
	return Options{Cache: config, Threads: 3, SplitSize: 8 << 10}
}

func inMemory() Options         { return withCache(cache.Config{InMemory: true}) }
func onDisk(dir string) Options { return withCache(cache.Config{Dir: dir}) }

func people(rows int) string {
	return "id,name,team,pay,day\n" + lines("%[1]d,person %[1]d,red,%[1]d.50,2024-01-02", 0, rows) + "-1,,,,\n"
}

// told is all that a user sees of a request.
func told(t *testing.T, conn *Conn, r Request) string {
	var notices []string
	r.Notify = func(notice string) { notices = append(notices, notice) }
	rows, outcome, err := printed(t.Context(), conn, r)
	return fmt.Sprintf("error: %v\nnotices: %q\nrestarts: %d\n%s", err, notices, outcome.Restarts, rows)
}

func analyzed(t *testing.T, conn *Conn, sql string) string {
	t.Helper()
	plan, _, err := printed(t.Context(), conn, Request{SQL: "explain analyze " + sql})
	must(t, err)
	return plan
}

func mustSay(t *testing.T, conn *Conn, sql, words string) {
	t.Helper()
	if plan := analyzed(t, conn, sql); !strings.Contains(plan, words) {
		t.Errorf("%s: no %q in\n%s", sql, words, plan)
	}
}

func mustParse(t *testing.T, conn *Conn, sql string) {
	t.Helper()
	if plan := analyzed(t, conn, sql); strings.Contains(plan, fromCache) {
		t.Errorf("%s must read the files:\n%s", sql, plan)
	}
}

// agrees checks a connection against one without a cache.
func agrees(t *testing.T, conn *Conn, r Request) {
	t.Helper()
	o := conn.Options()
	o.Cache, o.WrapFS = cache.Config{}, nil
	want, got := told(t, connect(t, o.Dir, o), r), told(t, conn, r)
	if got != want {
		t.Errorf("%s gave\n%.600s\nand without a cache\n%.600s", r.SQL, got, want)
	}
}

func cacheFiles(t *testing.T, dir string) []string {
	names, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	return names
}

func TestMemoryIsFilledByTheSecondStatementColumnByColumn(t *testing.T) {
	conn := connect(t, files{"t.csv": people(5000)}.folder(t), inMemory())
	mustParse(t, conn, "select sum(a.id) from t a join t b on a.id = b.pay")
	if lent := conn.Pool().Lent(); lent != 0 {
		t.Errorf("one statement kept %d bytes", lent)
	}
	mustSay(t, conn, "select sum(id) from t", "kept 1 column")
	mustSay(t, conn, "select sum(id) from t", "1 column came from the cache in memory")
	mustSay(t, conn, "select sum(id), max(name) from t", "kept 1 column")
	mustSay(t, conn.Session(), "select name, id from t", "2 columns came from the cache")
	mustSay(t, conn, "select count(*) from t", "the number of rows came from the cache")
	mustSay(t, conn, "select name from t where id between 2000 and 2010", "which skipped")
	agrees(t, conn, Request{SQL: "select name from t where id between 2000 and 2010"})
}

func TestTheCacheChangesNothingThatIsTold(t *testing.T) {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write([]byte(people(3000)))
	must(t, zipper.Close())
	dir := files{
		"t.csv":           people(4000),
		"z.csv.gz":        zipped.String(),
		"odd.csv":         people(3000) + "\n1,2\nx,a,b,y,z\n" + people(9),
		"late.csv":        "n,m\n" + lines("%[1]d,%[1]d", 0, 30000) + "many,1\n" + lines("%[1]d,1", 0, 9),
		"j.jsonl":         lines(`{"id": %[1]d, "user": {"name": "u%[1]d", "tags": [{"a": %[1]d, "b": 2}]}}`, 0, 2000),
		"parts/k=1/a.csv": people(1500),
		"parts/k=2/a.csv": people(700),
	}.folder(t)
	const odd = "read_csv('odd.csv', ignore_errors = true, types = {'id': 'int', 'pay': 'double', 'day': 'date'})"
	queries := []string{
		everything, "select name, id from t where id % 7 = 0 and pay > 3000", "select count(*) from t", "from z",
		"from read_csv('t.csv', all_varchar = true)", "from read_csv('t.csv', nullstr = 'red')", "from read_csv('t.csv', header = false)",
		"from read_lines('t.csv')", "select file_offset, filename from t", "select id from t where pay >= 3999.5 or id is null",
		"select id from t where cast(name as int) > 0 and id > 9000", "select id from t where id = 3000.5", "from t limit 3 offset 2500",
		"from " + odd, "select pay from " + odd, "select day, id from " + odd, "select count(*) from " + odd, "from odd",
		"select max(n), sum(m) from late", "select n from late limit 2", "select sum(m) from late", "select sum(n) from late",
		"from j", "select user.name from j", "select user.tags[1].a from j", "select user.tags[1].b from j", "select user from j",
		"select k, sum(id) from parts group by k order by k", "select id, k from parts where k = 2", "from parts where k = 3",
	}

	held, folder := connect(t, dir, inMemory()), t.TempDir()
	for _, sql := range queries {
		for round := range 3 {
			r := Request{SQL: sql, Strict: round == 2}
			agrees(t, held, r)
			agrees(t, connect(t, dir, onDisk(folder)), r)
		}
	}
	served := []string{"from z", "from j", "from " + odd, "select max(n), sum(m) from late", "select id, k from parts where k = 2"}
	for _, sql := range served {
		mustSay(t, connect(t, dir, onDisk(folder)), sql, fromCache)
	}

	one := onDisk(folder)
	one.Threads = 1
	agrees(t, connect(t, dir, one), Request{SQL: "from " + odd + " limit 1", Strict: true})
}

func TestScansFromTheCacheAreNotShared(t *testing.T) {
	conn := connect(t, files{"t.csv": people(40000)}.folder(t), onDisk(t.TempDir()))
	const sql = "select sum(a.id) from t a join t b on a.id = b.id + 1"
	for _, want := range []int{1, 2} {
		if plan := analyzed(t, conn, sql); strings.Count(plan, "Scan t") != want {
			t.Errorf("want %d scans:\n%s", want, plan)
		}
	}
}

func TestTheCacheIsNoPartOfATableThatItLiesIn(t *testing.T) {
	dir := files{"d/a.csv": people(10)}.folder(t)
	conn := connect(t, dir, onDisk(filepath.Join(dir, "d")))
	for _, sql := range []string{"from d", "from 'd/*'", "from 'd/**'"} {
		want := told(t, connect(t, files{"d/a.csv": people(10)}.folder(t), Options{}), Request{SQL: sql})
		if got := told(t, conn, Request{SQL: sql}); got != want {
			t.Errorf("%s gave %s", sql, got)
		}
	}
}

func TestRejectsAreWrittenEachTime(t *testing.T) {
	dir := files{"t.csv": people(10) + "1,2\n"}.folder(t)
	conn := connect(t, dir, onDisk(t.TempDir()))
	for range 3 {
		told(t, conn, Request{SQL: "from read_csv('t.csv', ignore_errors = true, rejects = 'bad.txt')"})
		must(t, os.Remove(filepath.Join(dir, "bad.txt")))
	}
}

func TestARepeatedQueryReadsNothingOfItsFiles(t *testing.T) {
	late := "n\n" + lines("%d", 0, 40000) + "many\n" + lines("%d", 0, 9)
	dir := files{"t.csv": people(5000), "late.csv": late}.folder(t)
	const sql = "select count(*), max(n) from t join late on name = cast(n as text) where id > 5"
	for _, o := range []Options{inMemory(), onDisk(t.TempDir())} {
		counter := &readCounter{}
		o.WrapFS = counter.wrap
		conn := connect(t, dir, o)
		for range 3 {
			counter.bytes.Store(0)
			agrees(t, conn, Request{SQL: sql})
		}
		if read := counter.bytes.Load(); read > 0 {
			t.Errorf("read %d bytes", read)
		}
	}
}

// readCounter counts the bytes that are read of all files.
type readCounter struct{ bytes atomic.Int64 }

func (c *readCounter) wrap(fs storage.FS) storage.FS { return countedFS{fs, c} }

type countedFS struct {
	storage.FS
	counter *readCounter
}

func (fs countedFS) Open(ctx context.Context, name string) (storage.File, error) {
	file, err := fs.FS.Open(ctx, name)
	return countedFile{file, fs.counter}, err
}

type countedFile struct {
	storage.File
	counter *readCounter
}

func (f countedFile) ReadAt(p []byte, offset int64) (int, error) {
	f.counter.bytes.Add(int64(len(p)))
	return f.File.ReadAt(p, offset)
}

func TestTheCacheFollowsEveryChange(t *testing.T) {
	before := people(3000)
	sameSize := []byte(strings.ReplaceAll(before, "red", "tan"))
	changes := map[string]func(t *testing.T, conn *Conn, path string){
		"rewritten at its size and time": func(t *testing.T, _ *Conn, path string) {
			info, err := os.Stat(path)
			must(t, err)
			time.Sleep(20 * time.Millisecond) // stands for the two seconds that the test's clock leaves out
			must(t, os.WriteFile(path, sameSize, 0o666))
			must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
		},
		"replaced by rename": func(t *testing.T, _ *Conn, path string) {
			must(t, os.WriteFile(path+".new", sameSize, 0o666))
			must(t, os.Rename(path+".new", path))
		},
		"appended to": func(t *testing.T, _ *Conn, path string) {
			must(t, os.WriteFile(path, []byte(before+"7,new,red,1.00,2024-01-02\n"), 0o666))
		},
		"updated": func(t *testing.T, conn *Conn, _ string) {
			_, err := conn.Run(t.Context(), Request{SQL: "update t set team = 'tan' where id = 2999"})
			must(t, err)
		},
		"removed": func(t *testing.T, _ *Conn, path string) { must(t, os.Remove(path)) },
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			for _, o := range []Options{inMemory(), onDisk(t.TempDir())} {
				dir := files{"t.csv": before}.folder(t)
				conn := connect(t, dir, o)
				old := told(t, conn, Request{SQL: everything})
				analyzed(t, conn, everything)
				mustSay(t, conn, everything, fromCache)

				change(t, conn, filepath.Join(dir, "t.csv"))
				agrees(t, conn, Request{SQL: everything})
				if told(t, conn, Request{SQL: everything}) == old {
					t.Error("the change went unseen")
				}
			}
		})
	}
}

func TestAFileThatHasJustChangedIsNotCached(t *testing.T) {
	dir, folder := files{"t.csv": people(100)}.folder(t), t.TempDir()
	written := time.Now()
	conn := connect(t, dir, Options{Cache: cache.Config{InMemory: true, Dir: folder, Now: func() time.Time { return written }}})
	for range 3 {
		mustParse(t, conn, everything)
	}
	if names := cacheFiles(t, folder); len(names) > 0 {
		t.Errorf("wrote %q", names)
	}
}

func TestADamagedCacheIsReadAroundAndMended(t *testing.T) {
	dir, folder := files{"t.csv": people(3000) + "\n" + lines("%d,a,b,1,2024-01-02", 0, 9)}.folder(t), t.TempDir()
	const sql = "select * from t where id % 3 > 0"
	var watched []*faulty.FS
	o := onDisk(folder)
	o.WrapFS = func(fs storage.FS) storage.FS {
		watched = append(watched, faulty.New(fs, 0))
		return watched[len(watched)-1]
	}
	conn := connect(t, dir, o)
	told(t, conn, Request{SQL: sql})

	random := rand.New(rand.NewPCG(1, 2))
	for round := range 40 {
		names := cacheFiles(t, folder)
		name := names[random.IntN(len(names))]
		content, err := os.ReadFile(name)
		must(t, err)
		switch at := random.IntN(len(content) + 1); {
		case round%8 == 0:
			content, err = os.ReadFile(names[random.IntN(len(names))])
			must(t, err)
		case round%8 == 1 || at == len(content):
			content = content[:at/2]
		default:
			content[at] ^= 1 << random.IntN(8)
		}
		must(t, os.WriteFile(name, content, 0o600))
		agrees(t, conn, Request{SQL: sql})
	}
	for range 3 { // to fill what is missing, to find the damage, and to mend it
		told(t, conn, Request{SQL: sql})
	}
	mustSay(t, conn, sql, "5 columns came from the cache on disk")
	if watched[0].Held() != 0 {
		t.Error("files were left open")
	}
}

// midway returns a request that calls act once, when some tasks have ended.
func midway(sql string, act func()) Request {
	var once sync.Once
	return Request{SQL: sql, Progress: func(p stage.Progress) {
		if p.Done > p.Total/3 {
			once.Do(act)
		}
	}}
}

func TestTheCacheMayBeLostMidway(t *testing.T) {
	dir, folder := files{"t.csv": people(6000)}.folder(t), t.TempDir()
	const sql = "select * from t where id % 3 > 0"
	want := told(t, connect(t, dir, Options{}), Request{SQL: sql})
	disk, held := connect(t, dir, onDisk(folder)), connect(t, dir, inMemory())
	losses := []struct {
		name string
		conn *Conn
		act  func()
		// read is set if the scan has to turn to the files.
		read bool
	}{
		{"deleted", disk, func() { _ = os.RemoveAll(folder) }, false},
		{"emptied", disk, func() {
			for _, name := range cacheFiles(t, folder) {
				_ = os.Truncate(name, 0)
			}
		}, true},
		{"taken back", held, func() {
			heavy, _ := held.Pool().Admit(t.Context())
			heavy.Reserve(held.Pool().Capacity())
			heavy.Close()
		}, true},
	}
	for _, loss := range losses {
		refill := func() {
			analyzed(t, loss.conn, sql) // this one may only find the damage
			analyzed(t, loss.conn, sql)
		}
		refill()
		loss.act()
		if got := told(t, loss.conn, midway(sql, loss.act)); got != want {
			t.Errorf("%s while it was filled:\n%.300s", loss.name, got)
		}
		refill()
		if got := told(t, loss.conn, midway(sql, loss.act)); got != want {
			t.Errorf("%s while it was read:\n%.300s", loss.name, got)
		}
		refill()
		plan := told(t, loss.conn, midway("explain analyze "+sql, loss.act))
		if strings.Contains(plan, "a block was lost") != loss.read {
			t.Errorf("%s:\n%s", loss.name, plan)
		}
	}
}

func TestAHeavyQueryTakesTheMemoryBack(t *testing.T) {
	o := inMemory()
	o.Memory = memory.MinBudget
	conn := connect(t, files{"t.csv": "id,name\n" + lines("%[1]d,%0300[1]d", 0, 40000)}.folder(t), o)
	const light = "select max(name) from t"
	analyzed(t, conn, light)
	analyzed(t, conn, light)
	mustSay(t, conn, light, fromCache)

	analyzed(t, conn, "select n from generate_series(1, 1500000) s(n) order by -n")
	mustParse(t, conn, light)
}

func TestAFolderThatCannotTakeTheColumns(t *testing.T) {
	dir := files{"t.csv": people(3000)}.folder(t)
	full := onDisk(t.TempDir())
	full.Cache.Size = 10 << 10
	unusable := []Options{full, onDisk(filepath.Join(dir, "t.csv", "cache"))}
	if os.Getuid() != 0 {
		readOnly := t.TempDir()
		must(t, os.Chmod(readOnly, 0o500))
		unusable = append(unusable, onDisk(readOnly))
	}
	for _, o := range unusable {
		conn := connect(t, dir, o)
		agrees(t, conn, Request{SQL: everything})
		mustSay(t, conn, everything, "could not keep 5 columns")
	}
}

func TestTheFolderIsPrivateBoundedAndShared(t *testing.T) {
	const size, tables = 200 << 10, 8
	inputs := files{}
	for i := range tables {
		inputs[fmt.Sprintf("t%d.csv", i)] = people(2500 + i)
	}
	dir, folder := inputs.folder(t), filepath.Join(t.TempDir(), "new")
	o := onDisk(folder)
	o.Cache.Size = size
	mustSay(t, connect(t, dir, o), "from t0", "kept 5 columns")
	foreign := filepath.Join(folder, "notes.txt")
	must(t, os.WriteFile(foreign, make([]byte, size), 0o600))

	var users sync.WaitGroup
	for user := range 4 {
		conn := connect(t, dir, o)
		users.Go(func() {
			for i := range 2 * tables {
				agrees(t, conn, Request{SQL: fmt.Sprintf("from t%d", (i+user/2)%tables)})
			}
		})
	}
	users.Wait()

	must(t, os.Remove(foreign))
	var total int64
	for _, name := range cacheFiles(t, folder) {
		info, err := os.Stat(name)
		must(t, err)
		total += info.Size()
		if info.Mode().Perm() != 0o600 || strings.Contains(name, "draft") {
			t.Errorf("%s is left, with mode %v", name, info.Mode())
		}
	}
	if total > size || total < size/2 {
		t.Errorf("the folder holds %d bytes", total)
	}
}
