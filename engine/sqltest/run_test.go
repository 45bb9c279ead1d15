package sqltest

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"go.uber.org/goleak"

	"mrsql/catalog/cache"
	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/exec/spark"
	"mrsql/exec/spark/sparktest"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/storage/faulty"
	"mrsql/internal/types"
	"mrsql/plan/stage"
)

var update = flag.Bool("update", false, "rewrite the rows sections from the results under the default setting")

const testdata = "../../testdata"

// setting adapts the options. tiny is a size that cuts the case's files into many pieces.
type setting struct {
	name  string
	apply func(o *engine.Options, tiny int64)
}

// cached is the setting under which a case is checked on a cache that earlier runs of it have filled.
const cached = "cached"

var settings = []setting{
	{"default", func(*engine.Options, int64) {}},
	{"broadcast", func(o *engine.Options, _ int64) { o.Join, o.Threads = stage.Broadcast, 1 }},
	{"shuffle", func(o *engine.Options, tiny int64) {
		o.Join, o.Threads, o.Reducers, o.SplitSize = stage.Shuffle, 4, 3, tiny
	}},
	{"spill", func(o *engine.Options, tiny int64) {
		o.Join, o.Threads, o.Reducers, o.SplitSize, o.SortBuffer = stage.Shuffle, 2, 2, tiny, tiny
		o.Memory = memory.MinBudget
	}},
	{"cluster", func(o *engine.Options, tiny int64) { o.Cluster, o.SplitSize = &sparktest.Cluster{}, 3*tiny }},
	{"cluster-shuffle", func(o *engine.Options, tiny int64) {
		o.Cluster, o.Join, o.Reducers, o.SplitSize = &sparktest.Cluster{}, stage.Shuffle, 3, 4*tiny
	}},
	{cached, func(o *engine.Options, tiny int64) {
		o.Threads, o.SplitSize = 2, 8*tiny
		o.Cache = cache.Config{InMemory: true, Now: func() time.Time { return time.Now().Add(time.Minute) }}
	}},
}

var bothClusters = flag.Bool("both-clusters", false, "run every case under both settings of a cluster")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestSQL(t *testing.T) {
	paths, err := filepath.Glob(testdata + "/_sql/*.test")
	if len(paths) == 0 {
		t.Fatal("no test files:", err)
	}
	samples := map[string][]byte{}
	for _, name := range []string{"emp.csv", "dept.csv"} {
		samples[name], err = os.ReadFile(filepath.Join(testdata, name))
		must(t, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test"), func(t *testing.T) {
			t.Parallel()
			runFile(t, path, samples)
		})
	}
}

func runFile(t *testing.T, path string, samples map[string][]byte) {
	archive, err := txtar.ParseFile(path)
	must(t, err)
	cases, err := parse(archive, samples)
	must(t, err)
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for _, s := range settings {
				if testing.Short() && s.name != "spill" { // which takes the most paths on several threads
					continue
				}
				if c.leavesOut(s, i) {
					continue
				}
				// One report of a failure is enough.
				if c.runsUnder(s) && !t.Run(s.name, func(t *testing.T) { c.check(t, c.run(t, s)) }) || *update {
					return
				}
			}
		})
	}
	if *update {
		must(t, os.WriteFile(path, txtar.Format(archive), 0o666))
	}
}

// leavesOut has the cases of a file take turns at the two settings of a cluster, which are the slowest by far.
func (c *testCase) leavesOut(s setting, number int) bool {
	hasChosen := slices.ContainsFunc(c.sections, func(only section) bool { return only.kind == "only" })
	return !hasChosen && !*bothClusters && s.name == []string{"cluster", "cluster-shuffle"}[number%2]
}

func (c *testCase) runsUnder(s setting) bool {
	return !slices.ContainsFunc(c.sections, func(only section) bool { return only.kind == "only" && !slices.Contains(only.words, s.name) })
}

// outcome is all that a case can expect something of.
type outcome struct {
	dir     string
	printed bytes.Buffer
	notices []string
	err     error
}

func (c *testCase) run(t *testing.T, s setting) *outcome {
	got := &outcome{dir: t.TempDir()}
	size := 0
	for name, content := range c.files {
		path := filepath.Join(got.dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, content, 0o666))
		size += len(content)
	}
	var watched []*faulty.FS
	options := engine.Options{Config: storage.Config{Dir: got.dir}, WrapFS: func(fs storage.FS) storage.FS {
		watched = append(watched, faulty.New(fs, 0))
		return watched[len(watched)-1]
	}}
	s.apply(&options, int64(max(64, size/100)))
	request, form := engine.Request{SQL: c.sql}, output.Options{Format: "csv"}
	c.configure(t, &options, &request, &form)
	request.Output = func(fields []types.Field) (format.Writer, error) {
		return formats.NewWriter(&got.printed, fields, form)
	}
	request.Notify = func(notice string) { got.notices = append(got.notices, notice) }
	request.Explain = func(text string) error {
		got.printed.WriteString(text)
		return nil
	}

	var conn *engine.Conn
	if s.name == cached {
		conn = openFilled(t, options, request)
	} else {
		conn = open(t, options)
	}
	_, got.err = conn.Run(t.Context(), request)
	must(t, conn.Close())
	if errors.Is(got.err, spark.ErrLocal) {
		t.Skip(got.err)
	}
	for _, fs := range watched {
		if fs.Held() != 0 {
			t.Errorf("%d files were left open", fs.Held())
		}
	}
	return got
}

func open(t *testing.T, o engine.Options) *engine.Conn {
	conn, err := engine.Open(o)
	must(t, err)
	return conn
}

// openFilled returns a connection whose cache has what a request reads, unless that writes or takes standard input.
// Half of the cases find it on disk, as a new process would, and half in memory.
func openFilled(t *testing.T, o engine.Options, r engine.Request) *engine.Conn {
	rehearse := func(conn *engine.Conn) {
		session := conn.Session()
		rehearsal := engine.Request{SQL: r.SQL, Params: r.Params, Nested: r.Nested, Format: r.Format, ReadOnly: true}
		_, _ = session.Run(t.Context(), rehearsal) // its error is for the real run to show
		must(t, session.Close())
	}

	switch {
	case o.Stdin != nil:
		return open(t, o)
	case len(r.SQL)%2 == 0:
		o.Cache.Dir = t.TempDir()
		first := open(t, o)
		rehearse(first)
		must(t, first.Close())
		return open(t, o)
	}
	conn := open(t, o)
	rehearse(conn)
	rehearse(conn)
	return conn
}

func (c *testCase) configure(t *testing.T, o *engine.Options, r *engine.Request, form *output.Options) {
	for _, s := range c.sections {
		switch s.kind {
		case "stdin":
			content, err := s.content()
			must(t, err)
			o.Stdin = bytes.NewReader(content)
		case "params":
			for _, line := range s.lines() {
				r.Params = append(r.Params, types.TextValue(line))
			}
		case "with":
			for _, word := range s.words {
				setOption(t, word, o, r, form)
			}
		}
	}
}

func setOption(t *testing.T, word string, o *engine.Options, r *engine.Request, form *output.Options) {
	var err error
	switch name, value, _ := strings.Cut(word, "="); name {
	case "header", "no-header":
		o.Header = new(name == "header")
	case "join":
		o.Join, err = engine.ParseStrategy(value)
	case "broadcast-limit":
		o.BroadcastLimit, err = memory.ParseSize(value)
	case "memory":
		o.Memory, err = memory.ParseSize(value)
	case "format":
		form.Format = value
	case "nested":
		r.Nested = true
	case "strict":
		r.Strict = true
	case "confined":
		o.Confined = true
	case "read-only":
		r.ReadOnly = true
	default:
		t.Fatalf("unknown option %q", word)
	}
	must(t, err)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
