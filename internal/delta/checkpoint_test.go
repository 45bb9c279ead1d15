package delta_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"mrsql/internal/delta"
)

func (l *handLog) state() string {
	s := l.open(delta.Latest)
	var lines []string
	record := func(action delta.Action) error {
		line, err := json.Marshal(action)
		lines = append(lines, string(line))
		return err
	}
	l.must(record(delta.Action{Protocol: &s.Protocol, Metadata: &s.Metadata}))
	l.must(s.Replay(l.Context(), record))
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestACheckpointKeepsTheWholeState(t *testing.T) {
	l := threeVersions(t)
	l.commit(3, `{"txn":{"appId":"job","version":1}}`, `{"domainMetadata":{"domain":"gone","configuration":"{}"}}`)
	l.commit(4,
		`{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":[],"writerFeatures":["domainMetadata"]}}`,
		metadataLine(plainField, `"owner":"","team":"x"`),
		`{"txn":{"appId":"job","version":2,"lastUpdated":5}}`,
		`{"domainMetadata":{"domain":"gone","removed":true}}`,
		`{"domainMetadata":{"domain":"kept","configuration":"{}"}}`,
		withVector(`{"add":{"path":"d","partitionValues":{"p":null,"q":"","r":"1"},"stats":"{}","tags":{"k":"v"},"baseRowId":0}}`, "v"))
	want := l.state()
	if strings.Contains(want, "gone") || strings.Count(want, "job") != 1 || !strings.Contains(want, `"remove":{"path":"a"`) {
		t.Fatalf("the state is\n%s", want)
	}

	l.must(l.open(4).WriteCheckpoint(t.Context()))
	l.must(l.open(4).WriteCheckpoint(t.Context()))
	for version := range 5 {
		l.take(versioned(version, "json"))
	}
	if got := l.state(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := l.take("_last_checkpoint"); got != `{"version":4,"size":8,"numOfAddFiles":3}`+"\n" {
		t.Errorf("_last_checkpoint is %s", got)
	}
	l.wantError(2, "no longer has version 2")
}

func TestACheckpointDropsOnlyExpiredTombstones(t *testing.T) {
	for retention, isKept := range map[string]bool{"interval 1 week 2 days": false, "10000 WEEKS": true, "a while": true} {
		l := threeVersions(t)
		l.commit(3, metadataLine(plainField, fmt.Sprintf(`"delta.deletedFileRetentionDuration":%q`, retention)),
			`{"remove":{"path":"b","deletionTimestamp":1000}}`)
		l.must(l.open(3).WriteCheckpoint(t.Context()))
		if state := l.state(); strings.Contains(state, `"path":"b"`) != isKept || !strings.Contains(state, `"path":"a"`) {
			t.Errorf("with %q the state is\n%s", retention, state)
		}
	}
}

func TestADamagedCheckpointIsPassedOver(t *testing.T) {
	l := threeVersions(t)
	l.put("_last_checkpoint", `{"version":`)
	l.put(versioned(2, "checkpoint.parquet"), "PAR1")
	l.wantFiles(delta.Latest, "b c")

	l.take(versioned(0, "json"))
	l.wantError(delta.Latest, "checkpoint.parquet")
}

// foreignAdd is an add as other writers store it, with its statistics as a struct.
type foreignAdd struct {
	Path  string `parquet:"path"`
	Stats struct {
		NumRecords int64 `parquet:"numRecords"`
		MinValues  struct {
			At     int64   `parquet:"at,timestamp(microsecond)"`
			Absent *string `parquet:"absent"`
			Price  int64   `parquet:"price,decimal(2:12)"`
		} `parquet:"minValues"`
	} `parquet:"stats_parsed"`
}

func (l *handLog) foreignPart(name string) string {
	type row struct {
		Add *foreignAdd `parquet:"add"`
	}
	add := &foreignAdd{Path: name}
	add.Stats.NumRecords = 7
	add.Stats.MinValues.At = 1_500_000
	add.Stats.MinValues.Price = 1050
	var file bytes.Buffer
	l.must(pq.Write(&file, []row{{add}}))
	return file.String()
}

func TestAMultiPartCheckpointCountsOnlyWhenWhole(t *testing.T) {
	l := threeVersions(t)
	l.must(l.open(1).WriteCheckpoint(t.Context()))
	part := func(number int) string { return versioned(1, fmt.Sprintf("checkpoint.%010d.%010d.parquet", number, 3)) }
	l.put(part(3), l.take(versioned(1, "checkpoint.parquet")))
	l.put(part(1), l.foreignPart("x"))
	l.wantFiles(2, "b c")

	l.put(part(2), l.foreignPart("y"))
	l.wantFiles(2, "b c x y")
}

func TestAV2CheckpointHasItsFilesInSidecars(t *testing.T) {
	l := newHandLog(t)
	l.put(versioned(5, "checkpoint.0b7e2d1c-55aa-4c1e-9d20-7f3e6a1b8c44.json"), strings.Join([]string{
		`{"checkpointMetadata":{"version":5}}`, `{"sidecar":{"path":"one%20.parquet"}}`,
		`{"sidecar":{"path":"s3://before/t/_delta_log/_sidecars/two.parquet"}}`, plainProtocol, metadataLine(plainField, ""),
	}, "\n"))
	l.put("_sidecars/one .parquet", l.foreignPart("x"))
	l.wantError(5, "two.parquet")

	l.put("_sidecars/two.parquet", l.foreignPart("y"))
	l.commit(6, removeLine("x"))
	l.wantFiles(5, "x y")
	l.wantFiles(6, "y")
	l.must(l.open(6).Files(t.Context(), func(add *delta.Add) error {
		if want := `{"numRecords":7,"minValues":{"at":"1970-01-01T00:00:01.5Z","price":10.50}}`; add.Stats != want {
			t.Errorf("the statistics are %s; want %s", add.Stats, want)
		}
		return nil
	}))
}
