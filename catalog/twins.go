package catalog

import (
	"fmt"
	"strings"

	"mrsql/catalog/sniff"
	"mrsql/catalog/source"
)

// twins keeps apart the columns whose names differ only in letter case, such as id and ID.
//
// Files are matched by name in any letter case, and within a file the second of two such names gets a
// number. That number would depend on the order in each file. So once any file holds twins, their
// spelling decides in all files which column a value belongs to.
type twins struct {
	// seen lists the names in the order of their first appearance.
	seen  []spelledName
	known map[spelledName]bool
	// contested holds, in lower case, the names that one file spells in two ways.
	contested map[string]bool
}

// spelledName is a name as a file spells it, and how many of its earlier columns are spelled the same.
type spelledName struct {
	name   string
	repeat int
}

// newTwins starts from the names that the user declared, which keep their spelling.
func newTwins(o *Options) *twins {
	t := &twins{known: map[spelledName]bool{}, contested: map[string]bool{}}
	for _, field := range o.Columns {
		t.see(spelledName{name: field.Name})
	}
	return t
}

func (t *twins) see(name spelledName) {
	if !t.known[name] {
		t.known[name] = true
		t.seen = append(t.seen, name)
	}
}

// add notes the names of one file.
func (t *twins) add(columns []source.Field) {
	first := make(map[string]string, len(columns))
	for _, name := range spelledNames(columns) {
		if name.name == "" {
			continue
		}
		t.see(name)

		lower := strings.ToLower(name.name)
		if earlier, found := first[lower]; !found {
			first[lower] = name.name
		} else if earlier != name.name {
			t.contested[lower] = true
		}
	}
}

func spelledNames(columns []source.Field) []spelledName {
	names := make([]spelledName, len(columns))
	repeats := make(map[string]int, len(columns))
	for i, column := range columns {
		names[i] = spelledName{name: column.Spelled, repeat: repeats[column.Spelled]}
		repeats[column.Spelled]++
	}
	return names
}

// twinNames holds the table's name for each twin.
type twinNames map[spelledName]string

// settle names the twins, once all files have been added, and tells of those that get a number.
func (t *twins) settle(table string) (settled twinNames, notices []string) {
	if len(t.contested) == 0 {
		return nil, nil
	}

	names := make([]string, len(t.seen))
	for i, seen := range t.seen {
		names[i] = seen.name
	}
	sniff.DistinctNames(names)

	settled = twinNames{}
	for i, seen := range t.seen {
		if !t.contested[strings.ToLower(seen.name)] {
			continue
		}
		settled[seen] = names[i]
		if names[i] != seen.name && len(notices) < mostNotices {
			const notice = "%s has names that differ only in letter case, so %q is the column %s"
			notices = append(notices, fmt.Sprintf(notice, table, seen.name, names[i]))
		}
	}
	return settled, notices
}

// rename gives the twins among a file's columns their names in the table.
func (settled twinNames) rename(columns []source.Field) {
	for i, name := range spelledNames(columns) {
		if inTable, isTwin := settled[name]; isTwin {
			columns[i].Name = inTable
		}
	}
}
