package engine

import (
	"context"
	"fmt"

	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/plan/logical"
)

// vacuum removes the files that no retained version needs. It commits nothing, since no such version changes.
func (s *statement) vacuum(ctx context.Context, v *logical.Vacuum, out Output) error {
	s.settled = true
	// The files are listed as they are stored, and by a connection that may write to them.
	fsys := s.conn.fs
	snapshot, err := delta.Open(ctx, fsys, v.Table.Delta.Folder, delta.Latest)
	if err != nil {
		return err
	}
	retention, isKnown := snapshot.Retention()
	if v.Retain != nil {
		retention = *v.Retain
	} else if !isKnown {
		return fault.New(fault.Query, "cannot read delta.deletedFileRetentionDuration of the Delta table '%s'; "+
			"add RETAIN n HOURS", snapshot.Folder)
	}
	garbage, err := snapshot.Garbage(ctx, fsys, retention)
	if err != nil {
		return err
	}

	var names []string
	var bytes int64
	for _, file := range garbage {
		names = append(names, file.Name)
		bytes += file.Size
	}
	amount := fmt.Sprintf("%s (%s)", count(int64(len(names)), "file"), memory.FormatSize(bytes))
	if v.DryRun {
		s.env.Inform(amount + " would be removed from " + snapshot.Folder)
		return showTexts(out, "path", names)
	}

	for _, name := range names {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := fsys.Remove(ctx, name); err != nil {
			return err
		}
	}
	s.reportUpkeep(snapshot.Folder, amount+" removed from "+snapshot.Folder)
	return nil
}
