package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A session holds what all commands share: flags, programs and the count of faults.
type session struct {
	data    string // the root of the data sets
	mrsql   string // the binary under test; empty until built
	runs    int
	limit   time.Duration
	scratch string // for binaries and results; removed at the end
	faults  int
	// always are flags for every run of mrsql.
	always []string
}

func newSession(flags *flag.FlagSet) *session {
	s := &session{runs: 1, limit: 10 * time.Minute}
	flags.StringVar(&s.data, "data", filepath.Join(sourceDir(), "data"), "the folder that keeps generated data")
	flags.StringVar(&s.mrsql, "mrsql", "", "the binary to test (default: build this checkout's)")
	return s
}

func scaleFlag(flags *flag.FlagSet, scale float64) *float64 {
	return flags.Float64("scale", scale, "the TPC scale factor")
}

func runsFlag(flags *flag.FlagSet, runs int) *int {
	return flags.Int("runs", runs, "runs of each query by each program; the median counts")
}

// sourceDir is the folder of this module, which its commands are run in.
func sourceDir() string {
	dir, err := os.Getwd()
	if err != nil {
		log.Fatalln("bench:", err)
	}
	return dir
}

func (s *session) open() (err error) {
	s.data, err = filepath.Abs(s.data)
	if err != nil {
		return err
	}
	s.scratch, err = os.MkdirTemp("", "mrsql-bench-")
	return err
}

// useCache has every run of mrsql share a cache, which starts empty.
func (s *session) useCache() {
	s.always = []string{"--cache", filepath.Join(s.scratch, "cache")}
}

// tool is where one of this module's commands is built. The place outlasts the
// session because linking DuckDB takes seconds.
func tool(name string) string {
	return filepath.Join(sourceDir(), "..", "bin", name)
}

// build makes mrsql, unless one was given, and the named commands of this module.
func (s *session) build(tools ...string) error {
	for _, name := range tools {
		if err := goBuild(sourceDir(), "./cmd/"+name, tool(name)); err != nil {
			return err
		}
	}
	if s.mrsql != "" {
		_, err := exec.LookPath(s.mrsql)
		return err
	}
	s.mrsql = filepath.Join(s.scratch, "mrsql")
	return goBuild(filepath.Dir(sourceDir()), "./cmd/mrsql", s.mrsql, "CGO_ENABLED=0")
}

func goBuild(module, pkg, binary string, env ...string) error {
	cmd := exec.Command("go", "build", "-C", module, "-buildvcs=false", "-o", binary, pkg)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, output)
	}
	return nil
}

// fault reports a failed check. The command goes on, and exits with status 1.
func (s *session) fault(format string, args ...any) {
	s.faults++
	log.Printf("FAILED "+format, args...)
}
