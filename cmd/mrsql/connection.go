package main

import (
	"cmp"
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"mrsql/catalog/cache"
	"mrsql/cmd/mrsql/collector"
	"mrsql/engine"
	"mrsql/exec/spark"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
)

// connectionFlags are the engine's flags, which every subcommand that runs queries takes.
type connectionFlags struct {
	options          engine.Options
	header, noHeader bool
	noCache          bool
	spark            spark.Config
}

func (f *connectionFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	flags.StringVarP(&o.Dir, "dir", "d", ".", "`DIR` where the tables are, and where relative paths in SQL start")
	flags.BoolVar(&f.header, "header", false, "undeclared input files have a header (default: guessed)")
	flags.BoolVar(&f.noHeader, "no-header", false, "undeclared input files have no header")
	strict, _ := strconv.ParseBool(os.Getenv("MRSQL_STRICT"))
	flags.BoolVar(&o.Strict, "strict", strict, "fail on a skipped row, a missing column or a doubtful reading (or set MRSQL_STRICT=1)")
	flags.Func("join", "join `STRATEGY`: auto, broadcast or shuffle (default auto)", func(name string) (err error) {
		o.Join, err = engine.ParseStrategy(name)
		return err
	})
	flags.Func("broadcast-limit", "`SIZE` of the largest build side that auto broadcasts (default: from --memory)", size(&o.BroadcastLimit))
	flags.Func("memory", "`SIZE` that the whole process may take, 64MB or more (default: half of what is allowed)", size(&o.Memory))
	flags.Func("threads", "`N` workers (default: one for each core)", positive(&o.Threads))
	flags.Func("reducers", "`N` shuffle partitions (default: from the size of the data)", positive(&o.Reducers))
	flags.Func("split-size", "`SIZE` of the input of one map task, such as 64KB (default: by format)", size(&o.SplitSize))
	flags.Func("sort-buffer", "`SIZE` that a task buffers before it sorts and spills (default: from --memory)", size(&o.SortBuffer))
	flags.StringVar(&o.TempDir, "temp-dir", "", "`DIR` where spills go (default: the system's)")
	flags.StringVar(&o.Cache.Dir, "cache", "", "`DIR` that keeps the converted columns of text files between runs (or set MRSQL_CACHE)")
	flags.Func("cache-size", "`SIZE` that --cache may take (default 10GB)", size(&o.Cache.Size))
	flags.BoolVar(&f.noCache, "no-cache", false, "keep no converted columns, in memory or on disk")
	flags.StringVar(&f.spark.Master, "spark", "", "run the stages on Spark, under this `MASTER`, such as spark://host:7077")
	flags.StringArrayVar(&f.spark.Settings, "spark-conf", nil, "`NAME=VALUE` for Spark (repeatable)")
	flags.StringVar(&f.spark.Binary, "spark-binary", "", "`FILE` of an mrsql built for the executors (default: this one)")
	offer(cmd, "join", "auto", "broadcast", "shuffle")
	_ = cmd.MarkFlagDirname("dir")
	_ = cmd.MarkFlagDirname("temp-dir")
	_ = cmd.MarkFlagDirname("cache")
}

func size(target *int64) func(string) error {
	return func(text string) (err error) {
		*target, err = memory.ParseSize(text)
		return err
	}
}

func positive(target *int) func(string) error {
	return func(text string) (err error) {
		*target, err = strconv.Atoi(text)
		if err != nil || *target < 1 {
			return errors.New("give a whole number, 1 or more")
		}
		return nil
	}
}

// settle checks the flags against each other, and returns the options that they make.
func (f *connectionFlags) settle() (engine.Options, error) {
	o := f.options
	if f.header && f.noHeader {
		return o, fault.New(fault.Usage, "--header and --no-header contradict each other")
	} else if f.header || f.noHeader {
		o.Header = &f.header
	}
	if f.spark.Master == "" && (f.spark.Settings != nil || f.spark.Binary != "") {
		return o, fault.New(fault.Usage, "--spark-conf and --spark-binary need --spark")
	}
	if o.TempDir != "" {
		if info, err := os.Stat(o.TempDir); err != nil || !info.IsDir() {
			return o, fault.New(fault.Usage, "--temp-dir %s is not a folder", o.TempDir)
		}
	}
	o.Cache.InMemory = true
	o.Cache.Dir = cmp.Or(o.Cache.Dir, os.Getenv("MRSQL_CACHE"))
	if f.noCache {
		o.Cache = cache.Config{}
	}
	return o, nil
}

// open connects as the flags say, and holds the whole process to the memory budget.
func (f *connectionFlags) open() (*engine.Conn, error) {
	options, err := f.settle()
	if err != nil {
		return nil, err
	}
	f.spark.TempDir = options.TempDir
	if f.spark.Master != "" {
		options.Cluster, err = spark.NewSubmit(f.spark)
		if err != nil {
			return nil, err
		}
	}
	conn, err := engine.Open(options)
	if err != nil {
		return nil, err
	}
	collector.Limit(conn.Options().Memory)
	return conn, nil
}
