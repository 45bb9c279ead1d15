package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"mrsql/internal/needs"
)

// TestMain puts this binary on the PATH as mrsql, and as mrsql-on-hdfs.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"mrsql": main, "mrsql-on-hdfs": mainOnHDFS})
}

func TestScripts(t *testing.T) { testscript.Run(t, scripts(t, "testdata", func(*testscript.Env) {})) }

func scripts(t *testing.T, dir string, setUp func(*testscript.Env)) testscript.Params {
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	program := needs.Program(t, "mrsql")
	return testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SAMPLES", samples)
			env.Setenv("MRSQL_DIR", filepath.Dir(program))
			setUp(env)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	}
}

// expectStatus is the script command `status N PROGRAM ARGS…`.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, is := errors.AsType[*exec.ExitError](err); !is || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}
