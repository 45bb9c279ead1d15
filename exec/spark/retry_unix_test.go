//go:build unix

package spark_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mrsql/engine"
	"mrsql/exec/spark"
	"mrsql/internal/fault"
	"mrsql/internal/needs"
	"mrsql/internal/storage"
)

// TestMain lets this binary stand in for mrsql on the executors.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "task" {
		os.Exit(m.Run())
	}
	if err := spark.Task(context.Background(), os.Stdin, os.Stdout, func(int64) {}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// recordingBinary returns a program for the executors, and a function that gives the limit on the
// address space of each task that has started.
func recordingBinary(t *testing.T) (program string, limits func() []string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program = filepath.Join(t.TempDir(), "mrsql")
	record := program + ".limits"
	script := fmt.Sprintf("#!/bin/sh\nulimit -v >>'%s'\nexec '%s' task\n", record, self)
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return program, func() []string {
		text, _ := os.ReadFile(record) // it is missing until a task starts
		return strings.Fields(string(text))
	}
}

// flakyBucket serves the object s3://bucket/t.csv, except while it is down.
func flakyBucket(t *testing.T, down func() bool) *storage.S3Settings {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case down():
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.URL.Path == "/bucket/t.csv":
			w.Header().Set("ETag", `"1"`)
			http.ServeContent(w, r, "t.csv", time.Unix(1e9, 0), strings.NewReader("n,note\n1,a\n2,b\n3,c\n"))
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(server.Close)
	return &storage.S3Settings{Endpoint: server.URL, Region: "us-east-1", KeyID: "key", Secret: "secret"}
}

func TestServicesRetryOnlyPassingErrors(t *testing.T) {
	master := needs.Service(t, "MRSQL_TEST_SPARK")
	program, limits := recordingBinary(t)
	cluster, err := spark.NewSubmit(spark.Config{Master: master, Binary: program, Settings: []string{"spark.executor.pyspark.memory=512m"}})
	if err != nil {
		t.Fatal(err)
	}
	downForTheFirstTask := func() bool { return len(limits()) == 1 }
	config := storage.Config{Dir: t.TempDir(), S3: flakyBucket(t, downForTheFirstTask)}
	conn, err := engine.Open(engine.Options{Config: config, Cluster: cluster})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	outcome, err := conn.Run(t.Context(), engine.Request{SQL: "from 's3://bucket/t.csv'"})
	if err != nil || outcome.Rows != 3 || len(limits()) != 2 {
		t.Fatalf("%d attempts gave %d rows and %v", len(limits()), outcome.Rows, err)
	}
	_, err = conn.Run(t.Context(), engine.Request{SQL: "select note::bigint from 's3://bucket/t.csv'"})
	if fault.KindOf(err) != fault.Data || len(limits()) != 3 {
		t.Errorf("bad data took %d attempts and gave %v", len(limits())-2, err)
	}
	for _, limit := range limits() {
		if limit != "unlimited" {
			t.Errorf("a task's address space is %s KB", limit)
		}
	}
}
