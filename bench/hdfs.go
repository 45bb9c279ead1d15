package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/user"
	"path"
	"path/filepath"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"mrsql/bench/internal/answer"
)

func hdfsCommand(flags *flag.FlagSet) func(*session) error {
	folder := flags.String("folder", os.Getenv("MRSQL_TEST_HDFS")+"/mrsql-bench", "the hdfs:// folder for the tables")
	peer := flags.Bool("peer", false, "also time Spark SQL on the same files, once, in local mode")
	scale, runs, chosen := scaleFlag(flags, 1), runsFlag(flags, 3), choiceFlag(flags, "1,6")
	return func(s *session) error {
		s.runs = *runs
		if len(*chosen) == 0 {
			*chosen = choice{"q01", "q05", "q09"}
		}
		dir, queries, err := s.tpc("tpch", *scale)
		if err != nil {
			return err
		}
		queries, err = chosen.of(queries)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch"); err != nil {
			return err
		}
		r := hdfsRace{session: s, dir: dir, queries: queries}
		if err := r.connect(*folder); err != nil {
			return err
		}
		defer r.client.Close()
		if err := r.upload(); err != nil {
			return err
		}
		return r.run(fmt.Sprintf("TPC-H at scale %g from CSV on HDFS", *scale), *peer)
	}
}

// An hdfsRace runs queries on a copy of dir, which is at remote.
type hdfsRace struct {
	*session
	dir     string
	queries []answer.Query
	remote  *url.URL
	client  *hdfs.Client
}

func (r *hdfsRace) connect(folder string) error {
	root, err := url.Parse(folder)
	if err != nil || root.Scheme != "hdfs" || root.Port() == "" {
		return errors.New("give --folder hdfs://host:port/path, or run this under .ci/with-services")
	}
	r.remote = root.JoinPath(filepath.Base(r.dir))
	name := os.Getenv("HADOOP_USER_NAME")
	if name == "" {
		current, err := user.Current()
		if err != nil {
			return err
		}
		name = current.Username
	}
	r.client, err = hdfs.NewClient(hdfs.ClientOptions{Addresses: []string{root.Host}, User: name})
	return err
}

// upload copies the tables that are not there yet.
func (r *hdfsRace) upload() error {
	tables, err := filepath.Glob(filepath.Join(r.dir, "*.csv"))
	if err != nil {
		return err
	}
	if err := r.client.MkdirAll(r.remote.Path, 0o755); err != nil {
		return err
	}
	for _, table := range tables {
		err := r.client.CopyToRemote(table, path.Join(r.remote.Path, filepath.Base(table)))
		// A file that is still being replicated has all its bytes.
		if err != nil && !errors.Is(err, fs.ErrExist) && !errors.Is(err, hdfs.ErrReplicating) {
			return err
		}
	}
	return nil
}

func (r *hdfsRace) run(title string, withPeer bool) error {
	var ours, streams []timing
	for _, q := range r.queries {
		query, stream, err := r.timeBesideStream(q)
		if err != nil {
			return err
		}
		ours, streams = append(ours, query), append(streams, stream)
	}
	printHeader(title, "query", "mrsql, s", "streaming lineitem, s", "ratio")
	for i, q := range r.queries {
		printRow(q.Name, ours[i].seconds(), streams[i].seconds(), times(ours[i].over(streams[i])))
	}
	if !withPeer {
		return nil
	}
	theirs, err := r.timePeer()
	if err != nil {
		return err
	}
	printHeader("Spark SQL on the same files", "query", "Spark SQL, s", "speed-up")
	for i, q := range r.queries {
		printRow(q.Name, theirs[i].seconds(), times(theirs[i].over(ours[i])))
	}
	return nil
}

// timeBesideStream lets a query and the bare reading of lineitem take turns.
func (r *hdfsRace) timeBesideStream(q answer.Query) (query, stream timing, err error) {
	expected, err := answer.Stored(r.dir, q)
	if err != nil {
		return query, stream, err
	}
	var queries, streams []timing
	for range r.runs {
		started := time.Now()
		if err := r.stream("lineitem.csv"); err != nil {
			return query, stream, err
		}
		streams = append(streams, timing{wall: time.Since(started)})
		query, err = r.runOnce(r.mrsqlWith(), r.remote.String(), q, expected, true)
		if err != nil {
			return query, stream, fmt.Errorf("%s: %w", q.Name, err)
		}
		queries = append(queries, query)
	}
	return summarize(queries), summarize(streams), nil
}

func (r *hdfsRace) stream(name string) error {
	file, err := r.client.Open(path.Join(r.remote.Path, name))
	if err != nil {
		return err
	}
	defer file.Close()
	// The wrapper hides io.Discard's ReadFrom, which would read 8 KB at a time.
	_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, file, make([]byte, megabyte))
	return err
}

func (r *hdfsRace) timePeer() ([]timing, error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.limit)
	defer cancel()
	v, err := r.startServer(ctx, 1, "-d", r.dir)
	if err != nil {
		return nil, err
	}
	tables, err := v.request(ctx, http.MethodGet, "/tables", "")
	if err := errors.Join(err, v.stop()); err != nil {
		return nil, err
	}
	r.runs = 1
	peer := sparkRace{session: r.session, master: "local[*]", dir: r.dir, queries: r.queries, tables: tables}
	timings, err := peer.timeSparkSQL(r.remote.String())
	if err != nil {
		return nil, err
	}
	return timings[1:], nil // without its start-up
}
