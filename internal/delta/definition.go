package delta

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
	"mrsql/internal/types"
)

// Create starts the transaction that makes a table, in a folder that is missing or empty. The caller must End it.
func Create(ctx context.Context, fsys storage.FS, folder string, columns []types.Field, partitionBy []string) (*Transaction, error) {
	table := &Snapshot{
		Folder: folder, Version: -1, Mapping: NoMapping, Protocol: Protocol{MinReaderVersion: 1, MinWriterVersion: 2},
		Metadata: Metadata{
			ID: uuid.NewString(), CreatedTime: time.Now().UnixMilli(), Configuration: map[string]string{},
			Format: Format{Provider: "parquet", Options: map[string]string{}},
		},
	}
	t := newTransaction(fsys, table, Append)
	err := t.define(columns, partitionBy)
	if err == nil {
		err = t.markFolder(ctx)
	}
	if err != nil {
		t.End(ctx)
		return nil, err
	}
	return t, nil
}

// markFolder makes the log's folder before any data file, so that what a killed writer leaves is never read as a plain
// folder. The hidden file in it keeps it there on a store without folders.
func (t *Transaction) markFolder(ctx context.Context) error {
	folder := t.Table.Folder
	info, err := t.fsys.Stat(ctx, folder)
	t.madeFolder = errors.Is(err, fs.ErrNotExist)
	if err != nil && !t.madeFolder {
		return err
	}
	var names []string
	if info.IsDir {
		names, err = t.fsys.Names(ctx, folder)
		if err != nil {
			return err
		}
	}
	holdsData := slices.ContainsFunc(names, func(name string) bool { return !storage.IsHidden(name) })
	if !t.madeFolder && !info.IsDir || holdsData && !slices.Contains(names, LogFolder) {
		return fault.New(fault.Query, "%s exists and is not a Delta table; choose another name, or remove it yourself", folder)
	}

	t.marker = logName(folder, ".mrsql-"+t.id)
	if err := t.fsys.MakeFolder(ctx, storage.Join(folder, LogFolder)); err != nil {
		return err
	}
	draft, err := t.fsys.Create(ctx, t.marker, storage.Claim)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// Redefine gives a table whose rows are all being replaced the columns and the partitioning of the new ones. Without
// partitionBy, it stays partitioned as it is. A table with rules about its columns keeps them, and the rows must fit.
func (t *Transaction) Redefine(columns []types.Field, partitionBy []string) error {
	s := t.Table
	if partitionBy == nil {
		partitionBy = s.Metadata.PartitionColumns
	}
	isSame := func(old Field, column types.Field) bool {
		stored, err := old.Type.SQL()
		if err != nil || old.Name != column.Name {
			return false
		}
		given := column.Type.Decoded().From(types.Computed).Unmarked()
		return given.Kind == types.Null || given == stored.Unmarked()
	}
	if s.bindsSchema() || slices.EqualFunc(s.Schema.Fields, columns, isSame) && s.IsPartitionedBy(partitionBy) {
		return nil
	}
	isGone := func(name string) bool {
		return !slices.ContainsFunc(columns, func(c types.Field) bool { return strings.EqualFold(c.Name, name) })
	}
	return t.define(columns, slices.DeleteFunc(slices.Clone(partitionBy), isGone))
}

// IsPartitionedBy reports whether these are the table's partition columns, in their order.
func (s *Snapshot) IsPartitionedBy(names []string) bool {
	return slices.EqualFunc(s.Metadata.PartitionColumns, names, strings.EqualFold)
}

func (t *Transaction) define(columns []types.Field, partitionBy []string) error {
	var mapper typeMapper
	schema, err := mapper.typeOf("", types.StructOf(columns))
	if err != nil {
		return err
	}
	text, err := json.Marshal(schema)
	if err != nil {
		return err
	}
	s := t.Table
	s.Schema, s.Metadata.SchemaString, s.Metadata.PartitionColumns = schema, string(text), []string{}
	for _, name := range partitionBy {
		i := slices.IndexFunc(columns, func(c types.Field) bool { return strings.EqualFold(c.Name, name) })
		s.Metadata.PartitionColumns = append(s.Metadata.PartitionColumns, columns[i].Name)
	}
	if mapper.hasLocalTimestamp {
		s.Protocol = s.Protocol.with("timestampNtz")
	}
	t.definition = []Action{{Protocol: &s.Protocol}, {Metadata: &s.Metadata}}
	return nil
}

// with returns the protocol that also has a feature for readers and writers.
func (p Protocol) with(feature string) Protocol {
	if slices.Contains(p.WriterFeatures, feature) {
		return p
	}
	return Protocol{
		MinReaderVersion: listingReaderVersion, ReaderFeatures: append(slices.Clone(p.NeededToRead()), feature),
		MinWriterVersion: listingWriterVersion, WriterFeatures: append(slices.Clone(p.NeededToWrite()), feature),
	}
}

// typeMapper turns SQL's types into Delta's.
type typeMapper struct{ hasLocalTimestamp bool }

// typeOf returns the type of a column, or of the part of one that path names.
func (m *typeMapper) typeOf(path string, t types.Type) (Type, error) {
	t = t.Opened()
	switch t.Kind {
	case types.Bool:
		return Type{Name: "boolean"}, nil
	case types.Int:
		return Type{Name: "long"}, nil
	case types.Double:
		return Type{Name: "double"}, nil
	case types.Decimal:
		return Type{Name: fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)}, nil
	case types.Date:
		return Type{Name: "date"}, nil
	case types.Timestamp:
		if t.UTC {
			return Type{Name: "timestamp"}, nil
		}
		m.hasLocalTimestamp = true
		return Type{Name: "timestamp_ntz"}, nil
	case types.Text, types.JSON, types.Null:
		return Type{Name: "string"}, nil
	case types.Blob:
		return Type{Name: "binary"}, nil
	case types.List:
		element, err := m.typeOf(path+"[]", t.Element())
		return Type{Name: "array", Element: &element, ContainsNull: true}, err
	case types.Map:
		entry, err := m.structOf(path, t.Element())
		if err != nil {
			return Type{}, err
		}
		return Type{Name: "map", Key: &entry.Fields[0].Type, Element: &entry.Fields[1].Type, ContainsNull: true}, nil
	case types.Struct:
		return m.structOf(path, t)
	case types.Time, types.Interval:
	}
	return Type{}, fault.New(fault.Query, "column %q is %s, for which Delta has no type; cast it to TEXT", path, t)
}

func (m *typeMapper) structOf(path string, t types.Type) (Type, error) {
	if len(t.Fields()) == 0 {
		return Type{}, fault.New(fault.Query, "column %q is a struct without fields, which Delta cannot store; cast it to TEXT", path)
	}
	whole := Type{Name: "struct"}
	taken := map[string]bool{}
	for i, field := range t.Fields() {
		name := format.FieldName(t, i)
		inner := strings.TrimPrefix(path+"."+name, ".")
		if taken[strings.ToLower(name)] {
			return Type{}, fault.New(fault.Query, "%q differs from another name only in letter case, which Delta does not allow", inner)
		}
		taken[strings.ToLower(name)] = true
		part, err := m.typeOf(inner, field.Type)
		if err != nil {
			return Type{}, err
		}
		whole.Fields = append(whole.Fields, Field{Name: name, Type: part, Nullable: true})
	}
	return whole, nil
}
