package main

import (
	"flag"

	"mrsql/bench/internal/answer"
	"mrsql/bench/internal/dataset"
)

var workloads = []answer.Query{
	{Name: "log", SQL: `select date_trunc('hour', ts) as hour_start, status, count(*), count(message), avg(latency_ms), sum(bytes_sent)
		from requests where browser <> 'curl/8.5.0' group by 1, 2 order by 1, 2`},
	{Name: "wide", SQL: `select f2, count(f103), sum(f51), max(f199), avg(f150)
		from wide where f75 < 50000 group by 1 order by 1`},
	{Name: "text-keys", Large: true, SQL: "select session_key, count(*), sum(bytes_sent) from requests group by 1"},
	{Name: "distinct", SQL: "select verb, count(distinct client), count(distinct account) from requests group by 1"},
	{Name: "like", SQL: `select status, count(*) from requests
		where message like '%timed out%' or browser like '%iPhone%' and url like '/checkout/%' group by 1`},
	{Name: "top-n", SQL: "select request_id, ts, url, latency_ms from requests order by latency_ms desc, request_id limit 100"},
	{Name: "window", SQL: `select verb, count(*), max(visit), sum(bytes_sent - previous)
		from (select verb, bytes_sent, row_number() over w as visit, lag(bytes_sent) over w as previous
			from requests window w as (partition by client order by ts)) as visits
		group by 1`},
	{Name: "self-join", SQL: `select a.status, b.status as next_status, count(*)
		from requests a join requests b on a.session_key = b.session_key and a.ts < b.ts group by 1, 2`},
	{Name: "sort", Large: true, SortedBy: 5, SQL: "select * from requests order by session_key"},
}

func workloadsCommand(flags *flag.FlagSet) func(*session) error {
	runs, chosen := runsFlag(flags, 3), choiceFlag(flags, "log,sort")
	return func(s *session) error {
		s.runs = *runs
		queries, err := chosen.of(workloads)
		if err != nil {
			return err
		}
		dir, err := dataset.Workloads(s.data)
		if err != nil {
			return err
		}
		if err := s.build("stopwatch", "duck"); err != nil {
			return err
		}
		return s.against(duck, "A log of 3 M rows, and a table of 200 columns", dir, queries)
	}
}
