package parquet_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/catalog/formats"
	"mrsql/internal/format/formattest"
	"mrsql/internal/format/output"
	"mrsql/internal/needs"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// corpus has the files of Apache's project parquet-testing.
const corpus = "../../../../shared/parquet-testing"

// refusals are the causes for which files of the corpus cannot be read.
var refusals = map[string]string{
	"datapage_v1-corrupt-checksum.parquet":           "checksum is wrong",
	"rle-dict-uncompressed-corrupt-checksum.parquet": "checksum is wrong",
	"uniform_encryption.parquet.encrypted":           "it is encrypted",
}

const (
	// sparkTimes is a file that pyarrow misreads.
	sparkTimes = "int96_from_spark.parquet"
	// optionalKeys is one that it refuses, because the keys of its map are not marked as required.
	optionalKeys = "incorrect_map_schema.parquet"
)

func corpusNames(t *testing.T) (names []string) {
	entries, err := os.ReadDir(corpus)
	if err != nil {
		t.Skipf("this needs the files of parquet-testing: %v", err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func readOfCorpus(t *testing.T, name string) ([]types.Field, [][]types.Value, error) {
	content, err := os.ReadFile(filepath.Join(corpus, name))
	if err != nil {
		t.Fatal(err)
	}
	return read(formattest.NewFolder(t), content)
}

// spelledAs returns rows in an output format.
func spelledAs(t *testing.T, format string, fields []types.Field, rows [][]types.Value) []byte {
	var batches []*vector.Batch
	for part := range slices.Chunk(rows, vector.BatchRows) {
		batches = append(batches, batchOf(fields, part))
	}

	var out bytes.Buffer
	w, err := formats.NewWriter(&out, fields, output.Options{Format: format})
	if err != nil {
		t.Fatal(err)
	}
	if err := formattest.Write(w, batches...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func batchOf(fields []types.Field, rows [][]types.Value) *vector.Batch {
	b := vector.NewBatch(types.Of(fields))
	for _, row := range rows {
		for i, value := range row {
			b.Columns[i].AppendValue(value)
		}
		b.Len++
	}
	return b
}

func TestCorpusReadsAsPyarrowReadsIt(t *testing.T) {
	names := corpusNames(t)
	python := needs.Program(t, "python3", "-c", "import pyarrow")

	streams := t.TempDir()
	for _, name := range names {
		if refusals[name] != "" || name == sparkTimes || name == optionalKeys {
			continue
		}
		fields, rows, err := readOfCorpus(t, name)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if err := os.WriteFile(filepath.Join(streams, name+".arrow"), spelledAs(t, "arrow", fields, rows), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	differences, err := exec.Command(python, "testdata/compare.py", corpus, streams).CombinedOutput()
	if err != nil || len(differences) > 0 {
		t.Errorf("%s%v", differences, err)
	}
}

func TestCorpusIsRefusedForTheTrueCause(t *testing.T) {
	for _, name := range corpusNames(t) {
		cause := refusals[name]
		if cause == "" {
			continue
		}
		if _, _, err := readOfCorpus(t, name); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", name, err, cause)
		}
	}
}

func TestMapWithOptionalKeys(t *testing.T) {
	corpusNames(t)
	_, rows, err := readOfCorpus(t, optionalKeys)
	if err != nil || len(rows) != 1 || spell(rows[0]) != `{"parent":"another","name":"report"}` {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestTimesOfSparkReadAsDocumented(t *testing.T) {
	corpusNames(t)
	_, rows, err := readOfCorpus(t, sparkTimes)
	if err != nil {
		t.Fatal(err)
	}

	const null = -1
	var got []int64
	for _, row := range rows {
		if row[0].Null {
			got = append(got, null)
		} else {
			got = append(got, row[0].Word)
		}
	}
	want := []int64{1704141296123456, 1704070800000000, 253402225200000000, 1735599600000000, null, 9089380393200000000}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
