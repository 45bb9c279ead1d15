package delta

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	pq "github.com/parquet-go/parquet-go"

	"mrsql/internal/storage"
)

// checkpointGroupRows bounds the actions that are in memory while a checkpoint is written.
const checkpointGroupRows = 16 << 10

// checkpointRow has the actions that a classic checkpoint holds.
type checkpointRow struct {
	Protocol *Protocol       `parquet:"protocol"`
	Metadata *Metadata       `parquet:"metaData"`
	Txn      *Txn            `parquet:"txn"`
	Domain   *DomainMetadata `parquet:"domainMetadata"`
	Add      *Add            `parquet:"add"`
	Remove   *Remove         `parquet:"remove"`
}

// lastCheckpoint is the content of _last_checkpoint, which spares other readers a listing of the whole log.
type lastCheckpoint struct {
	Version int64 `json:"version"`
	Actions int64 `json:"size"`
	Files   int64 `json:"numOfAddFiles"`
}

// WriteCheckpoint sums up the snapshot in a classic checkpoint, unless its version has one. A table need not
// have checkpoints, and so one that asks for statistics in another form than JSON gets none from mrsql.
func (s *Snapshot) WriteCheckpoint(ctx context.Context) error {
	settings := s.Metadata.Configuration
	if strings.EqualFold(settings["delta.checkpoint.writeStatsAsStruct"], "true") ||
		strings.EqualFold(settings["delta.checkpoint.writeStatsAsJson"], "false") {
		return nil
	}

	var summary lastCheckpoint
	err := s.createInLog(ctx, fmt.Sprintf("%020d.checkpoint.parquet", s.Version), storage.Refuse, func(out io.Writer) (err error) {
		summary, err = s.encodeCheckpoint(ctx, out)
		return err
	})
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.createInLog(ctx, "_last_checkpoint", storage.Replace, func(out io.Writer) error {
		return json.NewEncoder(out).Encode(summary)
	})
}

func (s *Snapshot) createInLog(ctx context.Context, name string, existing storage.Existing, write func(io.Writer) error) error {
	draft, err := s.segment.fsys.Create(ctx, logName(s.Folder, name), existing)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if err := write(draft); err != nil {
		return err
	}
	return draft.Commit()
}

func (s *Snapshot) encodeCheckpoint(ctx context.Context, out io.Writer) (lastCheckpoint, error) {
	file := pq.NewGenericWriter[checkpointRow](out,
		pq.Compression(&pq.Snappy), pq.DataPageVersion(1), pq.DefaultEncoding(&pq.Plain), pq.MaxRowsPerRowGroup(checkpointGroupRows))

	// The protocol and the metadata have a row group of their own, which is all that an append reads.
	if _, err := file.Write([]checkpointRow{{Protocol: &s.Protocol}, {Metadata: &s.Metadata}}); err != nil {
		return lastCheckpoint{}, err
	}
	if err := file.Flush(); err != nil {
		return lastCheckpoint{}, err
	}

	summary := lastCheckpoint{Version: s.Version, Actions: 2}
	retention, isKnown := s.Retention()
	expiry := time.Now().Add(-retention).UnixMilli()
	err := s.Replay(ctx, func(action Action) error {
		switch {
		case action.Add != nil:
			action.Add.DataChange = false
			summary.Files++
		case action.Remove != nil && isKnown && action.Remove.DeletionTimestamp < expiry:
			return nil
		case action.Remove != nil:
			action.Remove.DataChange = false
		}
		summary.Actions++
		_, err := file.Write([]checkpointRow{{Txn: action.Txn, Domain: action.Domain, Add: action.Add, Remove: action.Remove}})
		return err
	})
	if err != nil {
		return lastCheckpoint{}, err
	}
	return summary, file.Close()
}
