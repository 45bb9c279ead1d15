package catalog

import "slices"

// Delta says which version of a Delta Lake table a Table is. Its columns are in the order of the log's schema,
// where those that it is partitioned by are PerFile. The hidden filename and file_row_number follow, and identify a row.
type Delta struct {
	// Folder holds _delta_log.
	Folder  string
	Version int64
	// Pinned is set if the query asked for a version or a time, so that the table is not one to change.
	Pinned bool
}

// RowNumberPosition returns the position of a Delta table's hidden column file_row_number, which counts
// the rows of each file from 0, deleted ones too.
func (t *Table) RowNumberPosition() int { return t.FilenamePosition() + 1 }

// KeepNamed returns the table of only the files whose Filename is wanted.
func (t *Table) KeepNamed(wanted func(filename string) bool) *Table {
	kept := *t
	kept.Files = slices.DeleteFunc(slices.Clone(t.Files), func(f File) bool { return !wanted(Filename(f.Name)) })
	kept.measure()
	return &kept
}
