//go:build unix

package main

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mrsql/catalog/formats"
	"mrsql/engine"
	"mrsql/exec/spark"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/needs"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/stage"
)

// TestServices runs the scripts that need the real S3 server and Spark cluster.
func TestServices(t *testing.T) {
	bucket := needs.Service(t, "MRSQL_TEST_S3")
	runBesideSpark(t, "testdata/services", "BUCKET", bucket)
}

func TestServicesHDFS(t *testing.T) {
	runBesideSpark(t, "testdata/hdfs", "HDFS", needs.Service(t, "MRSQL_TEST_HDFS"))
}

func TestServicesHDFSDocs(t *testing.T) {
	needs.Service(t, "MRSQL_TEST_HDFS")
	runExamples(t, "../../docs/mapreduce.md", strings.NewReplacer("hdfs dfs", "hdfs-dfs", "/demo", "/"+rand.Text()), true)
}

// runBesideSpark runs a folder's scripts. Each finds in a variable a folder of its own, inside the store's,
// and its working folder at the URL $WEB.
func runBesideSpark(t *testing.T, dir, variable, store string) {
	master := needs.Service(t, "MRSQL_TEST_SPARK")
	testscript.Run(t, scripts(t, dir, func(env *testscript.Env) {
		env.Setenv(variable, store+"/"+rand.Text())
		env.Setenv("SPARK", master)
		env.Setenv("TMPDIR", os.TempDir()) // a socket's path must be short
		names := []string{
			"AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "SPARK_LOCAL_IP",
			"JAVA_HOME", "JAVA_TOOL_OPTIONS", "HADOOP_CONF_DIR",
		}
		for _, name := range names {
			env.Setenv(name, os.Getenv(name))
		}
		web := httptest.NewServer(http.FileServer(http.Dir(env.WorkDir)))
		env.Defer(web.Close)
		env.Setenv("WEB", web.URL)
	}))
}

// A worker of the test's own joins the cluster, and is killed with its shuffle files between two stages.
func TestServicesSurviveAKilledWorker(t *testing.T) {
	master, work := needs.Service(t, "MRSQL_TEST_SPARK"), t.TempDir()
	worker := exec.Command(needs.Program(t, "spark-class"), "org.apache.spark.deploy.worker.Worker", master,
		"--host", "127.0.0.1", "--webui-port", "0", "--cores", "1", "--memory", "2g", "--work-dir", work)
	worker.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, worker.Start())
	kill := sync.OnceFunc(func() {
		must(t, syscall.Kill(-worker.Process.Pid, syscall.SIGKILL))
		_ = worker.Wait()
	})
	defer kill()
	finished := func() (tasks int) {
		logs, _ := filepath.Glob(work + "/*/*/stderr")
		for _, log := range logs {
			text, _ := os.ReadFile(log)
			tasks += bytes.Count(text, []byte("Finished task"))
		}
		return tasks
	}

	dir := t.TempDir()
	answer(t, dir, "copy (select n, n % 50000 as k from generate_series(1, 1000000) t(n)) to 't.csv'")
	cluster, err := spark.NewSubmit(spark.Config{
		Master:   master,
		Binary:   needs.Program(t, "mrsql"),
		Settings: []string{"spark.shuffle.io.maxRetries=0"},
	})
	must(t, err)
	conn, err := engine.Open(engine.Options{
		Config:    storage.Config{Dir: dir},
		Settings:  stage.Settings{Reducers: 4},
		SplitSize: 1 << 20,
		Cluster:   cluster,
	})
	must(t, err)
	defer conn.Close()
	const sql = "select count(*), sum(s), min(c), max(c) from (select k, sum(n) as s, count(*) as c from t group by k)"
	for killed, tries := false, 0; !killed; tries++ {
		if tries == 20 {
			t.Fatal("the worker got no task")
		}
		var got strings.Builder
		before := finished()
		_, err := conn.Run(t.Context(), engine.Request{
			SQL: sql,
			Output: func(fields []types.Field) (format.Writer, error) {
				return formats.NewWriter(&got, fields, output.Options{Format: "csv", NoHeader: true})
			},
			Progress: func(p stage.Progress) {
				if p.Stage == 2 && p.Done == 0 && finished() > before+1 {
					kill()
					killed = true
				}
			},
		})
		must(t, err)
		if got.String() != "50000,500000500000,20,20\n" {
			t.Fatalf("got %s", &got)
		}
	}
}
