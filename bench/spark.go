package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"mrsql/bench/internal/answer"
)

func sparkCommand(flags *flag.FlagSet) func(*session) error {
	master := flags.String("master", os.Getenv("MRSQL_TEST_SPARK"), "the Spark master, which .ci/with-services starts and names")
	bucket := flags.String("s3", "", "copy the tables to this s3:// folder, and read them there")
	peer := flags.Bool("peer", false, "also time Spark SQL, on the local files")
	scale, runs, chosen := scaleFlag(flags, 0.1), runsFlag(flags, 1), choiceFlag(flags, "1,5,9")
	return func(s *session) error {
		if *master == "" {
			return errors.New("give --master, or run this under .ci/with-services")
		}
		s.runs, s.limit = *runs, time.Hour
		dir, queries, err := s.tpc("tpch", *scale)
		if err == nil {
			queries, err = chosen.of(queries)
		}
		if err == nil {
			err = s.build()
		}
		if err != nil {
			return err
		}
		r := sparkRace{session: s, master: *master, dir: dir, queries: queries}
		return r.run(fmt.Sprintf("TPC-H at scale %g from CSV, on Spark", *scale), *bucket, *peer)
	}
}

// A sparkRace runs queries in one application of each engine. Its timings start with that of the
// start-up, which ends with a trivial job.
type sparkRace struct {
	*session
	master, dir string
	queries     []answer.Query
	// tables is the reply to /tables.
	tables []byte
}

func (r *sparkRace) run(title, bucket string, withPeer bool) error {
	source := r.dir
	if bucket != "" {
		if err := r.upload(bucket); err != nil {
			return err
		}
		source = bucket
	}
	ours, err := r.timeMrsql(source)
	if err != nil {
		return err
	}
	theirs := make([]timing, len(ours))
	if withPeer {
		theirs, err = r.timeSparkSQL(r.dir)
		if err != nil {
			return err
		}
	}
	printHeader(title, "query", "mrsql, s", "Spark SQL, s", "speed-up")
	var ratios []float64
	for i, q := range append([]answer.Query{{Name: "start-up"}}, r.queries...) {
		peerTime := ""
		if withPeer {
			peerTime = theirs[i].seconds()
		}
		ratios = append(ratios, theirs[i].over(ours[i]))
		printRow(q.Name, ours[i].seconds(), peerTime, times(ratios[i]))
	}
	printMean(ratios[1:])
	return nil
}

func (r *sparkRace) upload(bucket string) error {
	paths, err := filepath.Glob(filepath.Join(r.dir, "*.csv"))
	for _, path := range paths {
		name := filepath.Base(path)
		if said, err := exec.Command(r.mrsql, "-d", r.dir, "-o", bucket+"/"+name, "from '"+name+"'").CombinedOutput(); err != nil {
			return fmt.Errorf("%s(%w)", said, err)
		}
	}
	return err
}

func (r *sparkRace) timeMrsql(source string) (timings []timing, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.limit)
	defer cancel()
	v, err := r.startServer(ctx, 1, "-d", source, "--spark", r.master)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, v.stop()) }()
	started := time.Now()
	if _, err := v.request(ctx, http.MethodPost, "/query", "select 1"); err != nil {
		return nil, err
	}
	timings = append(timings, timing{wall: time.Since(started)})
	for _, q := range r.queries {
		expected, err := answer.Stored(r.dir, q)
		if err != nil {
			return nil, err
		}
		var runs []timing
		for range r.runs {
			started := time.Now()
			if err := v.ask(ctx, &question{Query: q, expected: expected}); err != nil {
				r.fault("%s on Spark: %v", q.Name, err)
				break
			}
			runs = append(runs, timing{wall: time.Since(started)})
		}
		timings = append(timings, summarize(runs))
	}
	r.tables, err = v.request(ctx, http.MethodGet, "/tables", "")
	return timings, err
}

// timeSparkSQL gives the peer the types, so that it spends no pass on inferring them. It rounds averages
// to six decimals, so only its row counts are checked.
func (r *sparkRace) timeSparkSQL(source string) (timings []timing, err error) {
	results := filepath.Join(r.scratch, "peer.json")
	arguments := []string{"--master", r.master, filepath.Join(sourceDir(), "spark_peer.py"), source, string(r.tables), results}
	for _, q := range r.queries {
		for range r.runs {
			arguments = append(arguments, strings.TrimRight(q.SQL, "; \n"))
		}
	}
	started := time.Now()
	if said, err := exec.Command("spark-submit", arguments...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s(%w)", said[max(len(said)-3000, 0):], err)
	}
	var peer struct {
		Ready float64 // seconds since 1970
		Runs  []struct {
			Seconds float64
			Rows    int
		}
	}
	text, err := os.ReadFile(results)
	if err == nil {
		err = json.Unmarshal(text, &peer)
	}
	if err != nil {
		return nil, err
	}
	timings = append(timings, timing{wall: time.UnixMicro(int64(peer.Ready * 1e6)).Sub(started)})
	for i, q := range r.queries {
		expected, err := answer.Stored(r.dir, q)
		if err != nil {
			return nil, err
		}
		var runs []timing
		for _, run := range peer.Runs[i*r.runs:][:r.runs] {
			runs = append(runs, timing{wall: time.Duration(run.Seconds * 1e9)})
			if run.Rows != expected.Rows {
				r.fault("%s in Spark SQL: %d rows, want %d", q.Name, run.Rows, expected.Rows)
			}
		}
		timings = append(timings, summarize(runs))
	}
	return timings, nil
}
