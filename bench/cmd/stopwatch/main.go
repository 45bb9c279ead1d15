// Stopwatch runs a command and writes its wall time in nanoseconds and its peak
// resident size in bytes to file descriptor 3.
//
//	stopwatch LIMIT COMMAND [ARGUMENT...]
//
// It is a program of its own because Linux starts a child's peak at its
// parent's: measured from the benchmark, which holds DuckDB, any command would
// look large.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: stopwatch LIMIT COMMAND [ARGUMENT...]")
	}
	limit, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, args[1], args[2:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	failure := cmd.Run()
	wall := time.Since(start)
	if ctx.Err() != nil {
		return fmt.Errorf("no answer within %s", limit)
	}
	if cmd.ProcessState == nil {
		return failure
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	_, err = fmt.Fprintln(os.NewFile(3, "report"), wall.Nanoseconds(), peak)
	return errors.Join(failure, err)
}
