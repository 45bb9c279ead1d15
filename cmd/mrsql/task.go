package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"mrsql/cmd/mrsql/collector"
	"mrsql/exec/spark"
)

// newTaskCommand returns what Spark's executors run.
func newTaskCommand() *cobra.Command {
	return &cobra.Command{Use: "task", Hidden: true, RunE: func(cmd *cobra.Command, _ []string) error {
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		return spark.Task(ctx, os.Stdin, os.Stdout, func(memory int64) {
			collector.Limit(memory)
			// The input stays open for as long as Spark wants the output.
			go func() {
				_, _ = io.Copy(io.Discard, os.Stdin)
				cancel()
			}()
		})
	}}
}
