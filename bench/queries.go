package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

// A choice lists names of queries; the empty choice stands for all.
type choice []string

func choiceFlag(flags *flag.FlagSet, example string) *choice {
	c := &choice{}
	flags.Func("queries", "run only these, as in "+example, func(list string) error {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			if number, err := strconv.Atoi(strings.TrimPrefix(name, "q")); err == nil {
				name = fmt.Sprintf("q%02d", number)
			}
			*c = append(*c, name)
		}
		return nil
	})
	return c
}

// of returns the chosen queries. A name that matches none is an error.
func (c choice) of(queries []answer.Query) ([]answer.Query, error) {
	if len(c) == 0 {
		return queries, nil
	}
	var chosen []answer.Query
	for _, name := range c {
		i := slices.IndexFunc(queries, func(q answer.Query) bool { return q.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no query is named %q", name)
		}
		chosen = append(chosen, queries[i])
	}
	return chosen, nil
}

// tpc returns the folder and the queries of "tpch" or "tpcds".
func (s *session) tpc(suite string, scale float64) (string, []answer.Query, error) {
	dir, err := s.dataSet(suite, scale)
	if err != nil {
		return "", nil, err
	}
	paths, err := dataset.QueryFiles(dir)
	if err != nil {
		return "", nil, err
	}
	var queries []answer.Query
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", nil, err
		}
		queries = append(queries, answer.Query{Name: strings.TrimSuffix(filepath.Base(path), ".sql"), SQL: string(text)})
	}
	return dir, queries, nil
}
