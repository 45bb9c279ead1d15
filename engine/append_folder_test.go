package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"mrsql/exec/spark/sparktest"
	"mrsql/internal/storage"
	"mrsql/internal/storage/faulty"
)

// inFolders runs a test on some files, in this process and on a cluster.
func inFolders(t *testing.T, before files, test func(l lake)) {
	for name, o := range map[string]Options{"local": {}, "cluster": {Cluster: &sparktest.Cluster{}}} {
		t.Run(name, func(t *testing.T) {
			dir := before.folder(t)
			test(lake{T: t, dir: dir, conn: connect(t, dir, o)})
		})
	}
}

// added returns the folder, the extension and the content of each file that an append has made, in the order of their names.
func added(all files) (described []string) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if folder, rest, found := strings.Cut(name, "part-2"); found {
			described = append(described, folder+rest[strings.LastIndex(rest, "-")+len("-00000"):]+" "+all[name])
		}
	}
	return described
}

func TestAppendToPartitions(t *testing.T) {
	inFolders(t, files{}, func(l lake) {
		l.run("copy (select i as id, 'old' as v, i % 2 as k from range(4) r(i)) to 't' (partition_by (k), format parquet, append)")
		l.run("insert into t values (4, 'a', 1), (5, 'b', 7), (6, 'c', 1), (7, 'd', null)")
		l.run("copy (select '7' as K, 8 as id) to 't' (append)")
		l.run("copy (select 0 as k, 9 as id) to 't' (append, partition_by (k))")
		l.run("insert into t select max(id) + 1, 'max', 0 from t; insert into t from t where false")
		l.expect("from t where id > 2 order by id", "3,old,1 4,a,1 5,b,7 6,c,1 7,d, 8,,7 9,,0 10,max,0")
		l.expect("select count(*) from 't/*/*.parquet' where typeof(id) = 'BIGINT' and typeof(k) = 'BIGINT'", "11")
		l.expect("select count(distinct filename) from t where k = 1", "2")

		l.run("insert into 't/k=7' (id) values (11); insert into t (id, k) values (0.5, 9)")
		l.expect("select id::double, k from t where id in (0.5, 11) order by 1", "0.5,9 11.0,7")

		l.refuses("insert into t values (1, 'a', 0), ('many', 'b', 1)", "many")
		l.refuses("copy (from values ('1', 0), ('many', 1) v(id, k)) to 't' (append)", `cannot take the TEXT value "many"`)
		l.refuses("insert into t values (1, 'a', 1.5)", `partition column "k"`)
		l.refuses("copy (select 1 as id, 2 as k) to 't' (append, partition_by (id))", "partitioned by (k)")
		l.refuses("copy (select 1, 2, 3) to 't' (append)", "APPEND goes by name")
		l.refuses("insert into 't/k=7' values (1, 'a', 8)", "comes from the path")
	})
}

func TestAppendInTheFormOfTheFolder(t *testing.T) {
	for name, c := range map[string]struct {
		before          files
		sql, file, rows string
	}{
		"dialect": {
			files{"t/a.csv": "day;price;name\r\n25.12.2024;1,50;Grüße\r\n"},
			"insert into t values (date '2024-02-01', 2.25, 'Füße; kalt')",
			"t/.csv day;price;name\r\n2024-02-01;2,25;\"Füße; kalt\"\r\n", "2024-02-01,2.25,Füße; kalt 2024-12-25,1.50,Grüße",
		},
		"three decimals": {
			files{"t/a.csv": "s;n\nx;1,5\n"}, "insert into t values ('y', 2.125)", "t/.csv s;n\ny;2,1250\n", "x,1.5000 y,2.1250",
		},
		"three decimals of a DOUBLE": {
			files{"t/a.csv": "s;n\nx;1,5\n"}, "insert into t values ('y', 2.125::double)", "t/.csv s;n\ny;2,1250\n", "x,1.5000 y,2.1250",
		},
		"three decimals after a point": {
			files{}, "copy (select 'y' as s, 2.125::double as n, 3.125 as d) to 't/' (append, delimiter ';')",
			"t/.csv s;n;d\ny;2.1250;3.1250\n", "y,2.1250,3.1250",
		},
		"time of day among dates": {
			files{"t/a.csv": "n,day\n1,25.12.2024\n"}, "insert into t values (2, timestamp '2024-02-01 10:30:00')",
			"t/.csv n,day\n2,2024-02-01 10:30:00\n", "1,2024-12-25 00:00:00 2,2024-02-01 10:30:00",
		},
		"minutes": {
			files{"t/a.csv": "n,at\n1,25 Jan 2024 10:30\n"}, "insert into t values (2, '2024-02-01 11:45'), (3, null)",
			"t/.csv n,at\n2,01 Feb 2024 11:45\n3,\n", "1,2024-01-25 10:30:00 2,2024-02-01 11:45:00 3,",
		},
		"formatted": {
			files{"t/a.csv": "n,fee,rate,day\n1,$5.00,7%,28-Dec-23\n2,\"$1,200.00\",12%,25-Jan-24"},
			"insert into t values (3, 3400, 0.125, date '2024-02-03'), (4, '$7.00', null, '2024-02-04')",
			"t/.csv n,fee,rate,day\n3,\"$3,400.00\",12.5%,03-Feb-24\n4,$7.00,,04-Feb-24\n",
			`1,$5.00,7%,28-Dec-23 2,"$1,200.00",12%,25-Jan-24 3,"$3,400.00",12.5%,03-Feb-24 4,$7.00,,04-Feb-24`,
		},
		"formatted, with a decimal comma": {
			files{"t/k=1/a.csv": "n;fee;day\n1;1.200,50 €;25-Jan-24\n"},
			"copy (select 2 as n, 1.234 as FEE, date '2024-02-03' as day, 2 as k) to 't' (append)",
			"t/k=2/.csv n;fee;day\n2;1,234 €;03-Feb-24\n", `1,"1.200,50 €",25-Jan-24,1 2,"1,234 €",03-Feb-24,2`,
		},
		"empty rows kept": {
			files{"t/a.csv": "n,s\n1,x\n", "mrsql.sql": "create table t (n int, s text) with (keep_empty_rows = true)"},
			"insert into t default values", "t/.csv n,s\n,\n", "1,x ,",
		},
		"byte order mark": {
			files{"t/a.csv": "\ufeffday,n\n2024-12-25,1\n"}, "copy (select 2 as n, date '2024-02-01' as day) to 't' (append)",
			"t/.csv \ufeffday,n\n2024-02-01,2\n", "2024-02-01,2 2024-12-25,1",
		},
		"declared style": {
			files{
				"t/a.csv":   "day,s\n25.12.2024,\xfc\n",
				"mrsql.sql": "create table t (day date, s text) with (dateformat = '%d.%m.%Y', encoding = 'latin-1')",
			},
			"insert into t values ('2024-02-01', 'ß')", "t/.csv day,s\n01.02.2024,\xdf\n", "2024-02-01,ß 2024-12-25,ü",
		},
		"no header": {
			files{"t/a.tsv": "1\t2\n3\t4\n"}, "insert into t values (5, 6.5)", "t/.tsv 5\t6.5\n", "1,2.0 3,4.0 5,6.5",
		},
		"declared": {
			files{"t/a": "1|x\n", "mrsql.sql": "create table t (n int, s text) with (delim = '|', header = false, nullstr = 'nil')"},
			"insert into t values (2.4, null)", "t/.csv 2|nil\n", "1,x 2,",
		},
		"json lines": {
			files{"t/k=a/a.jsonl": `{"n":1,"o":{"x":1}}` + "\n"}, "insert into t values (2, {'x': 5}, 'b/c')",
			`t/k=b%2Fc/.jsonl {"n":2,"o":{"x":5}}` + "\n", `1,"{""x"":1}",a 2,"{""x"":5}",b/c`,
		},
		"missing": {files{}, "copy (select 1 as n) to 't/' (append)", "t/.csv n\n1\n", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolders(t, c.before, func(l lake) {
				l.run(c.sql)
				if got := added(filesIn(l.T, l.dir)); !slices.Equal(got, []string{c.file}) {
					l.Errorf("added %q, want %q", got, c.file)
				}
				l.expect("from t order by 1", c.rows)
			})
		})
	}
}

func TestAppendKeepsAFormattedColumnReadable(t *testing.T) {
	before := files{"t/a.csv": "n,fee\n1,$1.50\n", "late/a.csv": "n,fee\n1,\n", "late/b.csv": "n,fee\n2,$1.50\n"}
	inFolders(t, before, func(l lake) {
		l.refuses("insert into t values (2, 'many')", "give a text in that style")
		l.refuses("copy (select true as fee) to 't' (append)", "give a text in that style")
		l.run("insert into t values (2, 2); copy (select -0.25 as fee) to 't' (append); copy (select 4 as n) to 't' (append)")
		l.expect("select sum(fee), count(*) from t", "3.25,4")

		l.refuses("insert into late values (3, 2)", "give a text in that style")
		l.run("insert into late values (3, '$2.00')")
		l.expect("select sum(fee) from late", "3.50")

		l.run("create table t (n int, fee decimal(9, 2)); insert into t values (5, 1)")
		l.expect("select sum(fee) from t", "4.25")
	})
}

func TestAppendRefusesWhatWouldBeMisread(t *testing.T) {
	dir := files{
		"t/a.csv": "title\nn\n1\n", "uneven/a.csv": "n\n1\n", "uneven/k=1/a.csv": "n\n1\n", "flat/a.csv": "n,k\n1,1\n",
		"days/day=25.12.2024/a.csv": "n\n1\n", "lines/a.jsonl": `{"n":1}`,
	}.folder(t)
	l := lake{T: t, dir: dir, conn: connect(t, dir, Options{})}
	l.refuses("create table t (n int) with (skip = 1); insert into t values (2)", "option skip")
	l.refuses("create table lines (n int) with (skip_footer = 1); insert into lines values (2)", "option skip_footer")
	l.refuses("insert into uneven (n) values (2)", "not partitioned alike")
	l.refuses("insert into days values (2, date '2024-01-01')", "day=2024-12-25")
	l.refuses("copy (select 1 as n, 2 as k) to 'flat' (append, partition_by (k))", "is not partitioned")
	l.refuses("copy (select 'many' as n) to 'flat' (append)", "many")
	l.refuses("copy (select 1 as n, 2 as k) to 'flat/a.csv' (append, partition_by (k))", "is a file")
}

func TestAppendRefusesWhatWouldBeLost(t *testing.T) {
	before := files{
		"t/a.csv": "n,at\n1,25 Jan 2024 10:30\n", "parts/k=1/a.csv": "n,s\n1,x\n", "days/a.csv": "n,day\n1,25.12.24\n",
		"mrsql.sql": "create table days (n int, day date) with (dateformat = '%d.%m.%y')",
	}
	inFolders(t, before, func(l lake) {
		l.refuses("insert into t values (2, null), (null, null)", "all NULL")
		l.refuses("insert into parts (k) values (2)", "all NULL")
		l.refuses("copy (select null::int as n) to 't' (append, compression gzip)", "all NULL")
		l.refuses("insert into t values (2, timestamp '2024-02-01 10:30:45')", `change it to "01 Feb 2024 10:30"`)
		l.refuses("insert into days values (2, date '1850-02-01')", `change it to "01.02.50"`)
		l.refuses("insert into 't/*.csv' values (2, null)", "or the folder, which gets a new file")
		l.refuses("copy (select 1 as n) to 'no/a.csv' (append)", "cannot write no/a.csv: its folder is missing")
		l.refuses("copy (select 1 as n) to 'no/t/' (append)", "its folder is missing")
		if after := filesIn(l.T, l.dir); !maps.Equal(after, before) {
			l.Errorf("left %q", after)
		}
	})
}

var foldersToAppendTo = map[string]files{
	"partitioned": {"t/k=0/a.csv": "id\n0\n"},
	"flat":        {"t/a.csv": "id,k\n0,0\n"},
}

func TestAppendToAFolderSurvivesEveryFault(t *testing.T) {
	const sql = "insert into t values (1, 0), (2, 1), (3, 2)"
	for name, before := range foldersToAppendTo {
		whole := added(failAt(t, 0, before, sql).after)
		for n := 1; ; n++ {
			got := failAt(t, n, before, sql)
			switch {
			case got.err == nil && (whole == nil || !slices.Equal(added(got.after), whole)):
				t.Fatalf("%s: operation %d failed without an error, and left %q", name, n, got.after)
			case got.err != nil && !strings.Contains(got.err.Error(), faulty.ErrInjected.Error()):
				t.Fatalf("%s: operation %d failed, and the error hides why: %v", name, n, got.err)
			case got.err != nil && !maps.Equal(got.after, before):
				t.Fatalf("%s: operation %d failed with %v, and left %q", name, n, got.err, got.after)
			}
			if !got.injected {
				break
			}
		}
	}
}

// TestAKilledAppend starts from what a kill leaves at each step of a commit.
func TestAKilledAppend(t *testing.T) {
	fresh := storage.FreshPrefix()
	for name, folders := range map[string][]string{"partitioned": {"k=0/", "k=1/"}, "flat": {"", ""}} {
		const uncommitted = -1
		for moved := uncommitted; moved <= len(folders); moved++ {
			left := maps.Clone(foldersToAppendTo[name])
			var names []string
			for i, folder := range folders {
				names = append(names, fmt.Sprint(folder, fresh, i, ".csv"))
				place := "t/" + storage.Staged + "/"
				if i < moved {
					place = "t/"
				}
				left[place+names[i]] = map[string]string{"partitioned": "id\n10\n", "flat": "id,k\n10,1\n"}[name]
			}
			want := 0
			if moved != uncommitted {
				left["t/"+storage.JournalName], want = fmt.Sprintf(`{"id": "1", "add": [%q, %q]}`, names[0], names[1]), 20
			}

			dir := left.folder(t)
			l := lake{T: t, dir: dir, conn: connect(t, dir, Options{})}
			l.expect("select sum(id) from t where k >= 0", fmt.Sprint(want))
			l.expect("select sum(id) from 't/**/*.csv'", fmt.Sprint(want))
			l.expect("insert into t values (1, 0); select sum(id) from t", fmt.Sprint(want+1))
			for file := range filesIn(t, dir) {
				if strings.Contains(file, "/.") {
					t.Errorf("%s, after %d moves: %s is left", name, moved, file)
				}
			}
		}
	}
}

func TestTwentyAppendsToAFolderSideBySide(t *testing.T) {
	for name, before := range foldersToAppendTo {
		dir := before.folder(t)
		var writers sync.WaitGroup
		for range 20 {
			conn := connect(t, dir, Options{})
			writers.Go(func() {
				const sql = `copy (from values (0, 1), (0, 2) v(id, k)) to 't' (append);
					insert into t select max(id) + 1, unnest([0, 3]) from t;
					select count(*) % 2 as odd from t`
				if got, _, err := printed(t.Context(), conn, Request{SQL: sql}); err != nil || got != "odd\n1\n" {
					t.Errorf("%s: %q, %v", name, got, err)
				}
			})
		}
		writers.Wait()
		l := lake{T: t, dir: dir, conn: connect(t, dir, Options{})}
		l.expect("select count(*), count(distinct id), max(id) from t", "81,21,20")
	}
}
