package engine

import "testing"

func TestBuffersOfParquetAreCounted(t *testing.T) {
	const rowGroup = 6 << 20
	conn := connect(t, t.TempDir(), Options{Threads: 1})
	for _, target := range []string{"'one.parquet'", "'many' (format parquet, partition_by (k))"} {
		_, outcome, err := printed(t.Context(), conn, Request{SQL: "copy (select 1 as k, 2 as n) to " + target})
		must(t, err)
		if peak := outcome.Report.PeakMemory; peak < rowGroup {
			t.Errorf("%s: only %d bytes were reserved", target, peak)
		}
	}
}
