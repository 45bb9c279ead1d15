package deltalake

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"mrsql/internal/delta"
	"mrsql/internal/fault"
	"mrsql/internal/function"
	"mrsql/internal/types"
)

// Partition is a column whose values the log holds, as one text for each file.
type Partition struct {
	types.Field
	// key is its name among a file's partition values.
	key   string
	known map[string]types.Value
}

// PartitionOf returns the partition that a column is, whose values are to have the type t, or nil if it is none.
func PartitionOf(s *delta.Snapshot, field delta.Field, t types.Type) *Partition {
	if !slices.ContainsFunc(s.Metadata.PartitionColumns, func(name string) bool { return strings.EqualFold(name, field.Name) }) {
		return nil
	}
	return &Partition{Field: types.Field{Name: field.Name, Type: t}, key: field.PhysicalName(s.Mapping), known: map[string]types.Value{}}
}

// Value returns the column's value in a file.
func (p *Partition) Value(add *delta.Add) (types.Value, error) {
	text := p.text(add.PartitionValues)
	if text == nil || *text == "" {
		return types.NullValue(p.Type), nil
	}
	if value, found := p.known[*text]; found {
		return value, nil
	}

	value, err := p.parse(*text)
	if err != nil {
		return value, fault.New(fault.Data,
			"the Delta log gives column %q of %s the value %q, which is no %s", p.Name, add.Path, *text, p.Type)
	}
	p.known[*text] = value
	return value, nil
}

func (p *Partition) text(values delta.PartitionValues) *string {
	if text, found := values[p.key]; found {
		return text
	}
	for key, text := range values {
		if strings.EqualFold(key, p.key) {
			return text
		}
	}
	return nil
}

// escapedBytes matches a binary value as delta-rs writes it, with escapes that outlast those of JSON. Spark writes the bytes.
var escapedBytes = regexp.MustCompile(`^(\\u00[0-9A-F]{2})+$`)

func (p *Partition) parse(text string) (types.Value, error) {
	if p.Type.Kind == types.Blob && escapedBytes.MatchString(text) {
		blob, err := hex.DecodeString(strings.ReplaceAll(text, `\u00`, ""))
		return types.Value{Type: p.Type, Text: string(blob)}, err
	}
	if p.Type.Kind == types.Text || p.Type.Kind == types.Blob {
		return types.Value{Type: p.Type, Text: text}, nil
	}
	return function.Conversion{From: types.Text.Type(), To: p.Type}.Value(types.TextValue(text))
}
