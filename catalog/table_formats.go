package catalog

import (
	"context"
	"path"
	"slices"
	"strings"

	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// A table format keeps a log that says which of a folder's files are the table. The others hold rows
// that were removed or never committed, so its folder is no plain one.

// logFolders names the table formats by the folders that hold their logs. Iceberg's has a common name,
// and is told by what is in it.
var logFolders = []struct{ folder, format string }{
	{delta.LogFolder, deltaTable},
	{".hoodie", "an Apache Hudi table"},
	{icebergLog, "an Apache Iceberg table"},
}

const (
	icebergLog = "metadata"
	deltaTable = "a Delta Lake table"
)

// hasDeltaLog leaves errors to the listing of the folder, which refuses a log that it finds.
func hasDeltaLog(ctx context.Context, fsys storage.FS, folder string) bool {
	log, err := fsys.Stat(ctx, storage.Join(folder, delta.LogFolder))
	return err == nil && log.IsDir
}

// tableFormatOfLog says which kind of table an entry is the log of, or returns "".
func tableFormatOfLog(ctx context.Context, fsys storage.FS, entry storage.Info) (string, error) {
	name := path.Base(entry.Name)
	for _, log := range logFolders {
		if !entry.IsDir || name != log.folder {
			continue
		}
		if name != icebergLog {
			return log.format, nil
		}

		files, err := fsys.List(ctx, entry.Name)
		if err != nil || !slices.ContainsFunc(files, isIcebergMetadata) {
			return "", err
		}
		return log.format, nil
	}
	return "", nil
}

func isIcebergMetadata(file storage.Info) bool {
	return strings.HasSuffix(strings.TrimSuffix(file.Name, ".gz"), ".metadata.json")
}

// TableFormat says which kind of table a folder is, such as "a Delta Lake table", or returns "" for a
// plain one. It does not list the folder. A log that may not be looked at counts as none.
func TableFormat(ctx context.Context, fsys storage.FS, folder string) (string, error) {
	for _, log := range logFolders {
		entry, err := fsys.Stat(ctx, storage.Join(folder, log.folder))
		if err != nil {
			continue
		}
		if kind, err := tableFormatOfLog(ctx, fsys, entry); kind != "" || err != nil {
			return kind, err
		}
	}
	return "", context.Cause(ctx)
}

// refusePartitionOfTable fails if a folder is a column=value folder of a table with a log.
func refusePartitionOfTable(ctx context.Context, fsys storage.FS, folder string) error {
	folder = strings.TrimRight(folder, "/")
	root := folder
	for strings.Contains(path.Base(root), "=") {
		parent, _ := path.Split(root)
		root = strings.TrimRight(parent, "/")
	}
	if root == folder {
		return nil
	}
	if root == "" {
		root = "."
	}

	kind, err := TableFormat(ctx, fsys, root)
	if kind == "" {
		return err
	}
	if kind == deltaTable {
		return fault.New(fault.Query, "'%s' is a partition of %s; read '%s', and choose the partition with WHERE", folder, kind, root)
	}
	return errTableFormat(folder, "a partition of "+kind)
}

func errTableFormat(folder, kind string) error {
	if kind == deltaTable {
		return fault.New(fault.Query,
			"'%s' is %s, which is read only by itself: name it alone, and add others with UNION ALL", folder, kind)
	}
	return fault.New(fault.Query, "'%s' is %s, whose log mrsql does not read; "+
		"read_parquet('%s') reads all its files, also those with rows that were removed", folder, kind, folder)
}
