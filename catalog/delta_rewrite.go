package catalog

import (
	"cmp"
	"slices"
	"strings"

	"mrsql/catalog/deltalake"
	"mrsql/internal/types"
)

// InPartitionOrder sorts numbers of files so that those of a partition stand together, as their rows then do in a scan.
func (t *Table) InPartitionOrder(files []int) []int {
	slices.SortStableFunc(files, t.comparePartitions)
	return files
}

func (t *Table) comparePartitions(a, b int) int {
	return slices.CompareFunc(t.Files[a].Folders, t.Files[b].Folders, func(x, y types.Value) int {
		nulls := cmp.Compare(types.BoolWord(x.Null), types.BoolWord(y.Null))
		return cmp.Or(nulls, cmp.Compare(x.High, y.High), cmp.Compare(x.Word, y.Word), strings.Compare(x.Text, y.Text))
	})
}

// Compactable returns, InPartitionOrder, the files of a Delta table that are worth writing again: those
// with deleted rows, and those below a size, unless they have no other to join.
func (t *Table) Compactable(small int64) (chosen []int) {
	hasDeleted := func(file int) bool { return t.Files[file].Layout.(*deltalake.Layout).Deleted != nil }
	var files []int
	for i := range t.Files {
		if t.Files[i].Size < small || hasDeleted(i) {
			files = append(files, i)
		}
	}

	for i, file := range t.InPartitionOrder(files) {
		follows := i > 0 && t.comparePartitions(files[i-1], file) == 0
		precedes := i+1 < len(files) && t.comparePartitions(file, files[i+1]) == 0
		if follows || precedes || hasDeleted(file) {
			chosen = append(chosen, file)
		}
	}
	return chosen
}

// KeepWithout is Keep for a Delta table, whose scan is also to leave out some rows. omitted goes by the numbers of files.
func (t *Table) KeepWithout(files []int, omitted []deltalake.Bitmap) *Table {
	kept := t.Keep(files)
	for i, file := range files {
		layout := *kept.Files[i].Layout.(*deltalake.Layout)
		layout.Omitted = omitted[file]
		kept.Files[i].Layout = &layout
	}
	return kept
}
