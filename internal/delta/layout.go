package delta

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mrsql/internal/format/parquet"
	"mrsql/internal/types"
)

// Layout is all that it takes to write the data files of a transaction. It is plain data.
type Layout struct {
	Folder string
	// Transaction is the ID in each file's name.
	Transaction string
	Schema      Type
	Mapping     ColumnMapping
	// Fields are the table's columns with the names, at every depth, that files have for them.
	Fields []types.Field
	// Keys are the partition columns, in their order.
	Keys []int
	// Indexed is how many of the leading columns get statistics, or negative for all.
	Indexed int
}

const usualIndexed = 32

// Layout returns the form of the transaction's files.
func (t *Transaction) Layout() (*Layout, error) {
	s := t.Table
	row, err := s.Schema.physical(s.Mapping).SQL()
	if err != nil {
		return nil, err
	}
	l := &Layout{Folder: s.Folder, Transaction: t.id, Schema: s.Schema, Mapping: s.Mapping, Fields: row.Fields()}
	l.Indexed, err = strconv.Atoi(s.Metadata.Configuration["delta.dataSkippingNumIndexedCols"])
	if err != nil {
		l.Indexed = usualIndexed
	}
	if s.Metadata.Configuration["delta.dataSkippingStatsColumns"] != "" {
		l.Indexed = -1
	}
	for _, name := range s.Metadata.PartitionColumns {
		key := slices.IndexFunc(s.Schema.Fields, func(f Field) bool { return strings.EqualFold(f.Name, name) })
		if kind := l.Fields[key].Type; kind.IsNested() || kind.Kind == types.Blob {
			return nil, s.refusal("partitioning by the %s column %q is not supported", kind, name)
		}
		l.Keys = append(l.Keys, key)
	}
	for field := range s.Schema.AllFields() {
		if field.Type.Name == "void" {
			return nil, s.refusal("the type void of %q is not supported", field.Name)
		}
	}
	if len(l.Keys) == len(l.Fields) {
		return nil, s.refusal("it is partitioned by every column, which leaves none for the files")
	}
	return l, nil
}

// physical returns t with its fields named as they are in files.
func (t Type) physical(mapping ColumnMapping) Type {
	t.Fields = slices.Clone(t.Fields)
	for i, field := range t.Fields {
		t.Fields[i].Name, t.Fields[i].Type = field.PhysicalName(mapping), field.Type.physical(mapping)
	}
	if t.Key != nil {
		t.Key = new(t.Key.physical(mapping))
	}
	if t.Element != nil {
		t.Element = new(t.Element.physical(mapping))
	}
	return t
}

// FileName returns a name that no other file has, for one writer's nth.
func (l *Layout) FileName(n int) string {
	const ownLetters = 8
	return fmt.Sprintf("part-%05d-%s-%s.parquet", n, l.Transaction, rand.Text()[:ownLetters])
}

// unsafeInFolder matches the ASCII characters that a URI may spell in more than one way.
var unsafeInFolder = regexp.MustCompile(`[^-\w.~%=/[:^ascii:]]`)

// PartitionFolder returns the folder for a partition that is spelled as Hive does. It also escapes spaces and punctuation:
// delta-rs leaves those bare in the action that removes a file, and then does not match it with the one that added it.
func PartitionFolder(partition string) string {
	return unsafeInFolder.ReplaceAllStringFunc(partition, func(c string) string { return fmt.Sprintf("%%%02X", c) })
}

// uriOf spells a path in the table's folder as the log does.
func uriOf(relative string) string {
	parts := strings.Split(relative, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return strings.Join(parts, "/")
}

// NewAdd returns the action for a file at a path in the table's folder. partition has its value for each of the Keys,
// as SQL prints it, or nil for NULL.
func (l *Layout) NewAdd(relative string, partition []*string, written parquet.Summary) *Add {
	file := &Add{
		Path: uriOf(relative), PartitionValues: PartitionValues{},
		Size: written.Bytes, ModificationTime: time.Now().UnixMilli(), Stats: l.statisticsOf(written),
	}
	for i, key := range l.Keys {
		value := partition[i]
		if value != nil {
			value = new(serialized(l.Fields[key].Type, *value))
		}
		file.PartitionValues[l.Fields[key].Name] = value
	}
	return file
}

var specialDoubles = map[string]string{"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}

// serialized turns a partition's value, as SQL prints it, into the protocol's form.
func serialized(t types.Type, printed string) string {
	special, isSpecial := specialDoubles[strings.ToLower(printed)]
	if t.Kind == types.Double && isSpecial {
		return special
	}
	if t.Kind != types.Timestamp {
		return printed
	}
	whole, fraction, _ := strings.Cut(printed, ".")
	micros := (fraction + "000000")[:6]
	if t.UTC {
		// Without a zone, Spark would take it for a time in its session's.
		return strings.Replace(whole, " ", "T", 1) + "." + micros + "Z"
	}
	return whole + "." + micros
}

// Forms returns how files keep each of the columns other than the Keys.
func (l *Layout) Forms() (forms []parquet.Form) {
	for i, form := range l.formOf(&l.Schema).Parts {
		if !slices.Contains(l.Keys, i) {
			forms = append(forms, form)
		}
	}
	return forms
}

func (l *Layout) formOf(t *Type) parquet.Form {
	form := parquet.Form{Width: parquet.Width(narrowBits[t.Name])}
	for _, field := range t.Fields {
		part := l.formOf(&field.Type)
		if id, hasID := field.ID(); hasID && l.Mapping != NoMapping {
			part.ID = int(id)
		}
		form.Parts = append(form.Parts, part)
	}
	for _, inner := range []*Type{t.Key, t.Element} {
		if inner != nil {
			form.Parts = append(form.Parts, l.formOf(inner))
		}
	}
	return form
}
