package delta

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// honoured are the features with which mrsql writes a table. Each is kept, or else its use is refused in this file.
var honoured = []string{
	"allowColumnDefaults", "appendOnly", "changeDataFeed", "checkConstraints", "columnMapping", "deletionVectors",
	"domainMetadata", "generatedColumns", "identityColumns", "inCommitTimestamp", "invariants", "timestampNtz",
	"typeWidening", "typeWidening-preview", "v2Checkpoint", "vacuumProtocolCheck", "variantType", "variantType-preview",
}

const (
	constraintPrefix = "delta.constraints."
	invariantKey     = "delta.invariants"
	generatedKey     = "delta.generationExpression"
	defaultKey       = "CURRENT_DEFAULT"
	identityKey      = "delta.identity.start"
	explicitKey      = "delta.identity.allowExplicitInsert"
)

func (s *Snapshot) refusal(format string, args ...any) error {
	return fault.New(fault.Query, "cannot write the Delta table '%s': "+format, append([]any{s.Folder}, args...)...)
}

func (s *Snapshot) checkIntent(intent Intent) error {
	if err := s.CheckWrite(honoured); err != nil {
		return err
	}
	switch {
	case s.enables("delta.appendOnly") && (intent == Overwrite || intent == Rewrite):
		return s.refusal("it is append-only (delta.appendOnly), so its rows cannot be changed or removed")
	case s.enables("delta.enableChangeDataFeed") && intent == Rewrite:
		// Without change files, the feed takes each added file for inserts and each removed one for deletes.
		return s.refusal("its change data feed (delta.enableChangeDataFeed) needs change files for updated and deleted rows, " +
			"which are not supported")
	}
	return nil
}

// Rules is what a table demands of new rows. Its expressions are in the SQL of Spark. What the types demand, such as
// NOT NULL, is for Layout.Check.
type Rules struct {
	Folder  string
	Columns []ColumnRule
	Checks  []Check
}

// ColumnRule says how a column gets its value. Generated and Default are expressions, or "".
type ColumnRule struct {
	types.Field
	Partitions         bool
	Generated, Default string
}

// Check is a condition that must be true, and not NULL, for each row.
type Check struct {
	// Name is for messages, as in "the constraint positive".
	Name, Condition string
}

// Rules returns the rules for the rows that the transaction writes.
func (t *Transaction) Rules() (*Rules, error) {
	s := t.Table
	rules := &Rules{Folder: s.Folder}
	for _, field := range s.Schema.Fields {
		columnType, err := field.Type.SQL()
		if err != nil {
			return nil, err
		}
		rule := ColumnRule{Field: types.Field{Name: field.Name, Type: columnType.Unmarked()}, Partitions: s.partitionsBy(field)}
		if t.Intent != Compact {
			rule.Generated, rule.Default = field.Metadata.Text(generatedKey), field.Metadata.Text(defaultKey)
		}
		rules.Columns = append(rules.Columns, rule)
	}
	if t.Intent == Compact {
		return rules, nil
	}
	var err error
	rules.Checks, err = s.checks()
	return rules, err
}

func (s *Snapshot) partitionsBy(field Field) bool {
	return slices.ContainsFunc(s.Metadata.PartitionColumns, func(name string) bool { return strings.EqualFold(name, field.Name) })
}

func (s *Snapshot) checks() (checks []Check, err error) {
	for _, key := range slices.Sorted(maps.Keys(s.Metadata.Configuration)) {
		if strings.HasPrefix(strings.ToLower(key), constraintPrefix) {
			checks = append(checks, Check{"the constraint " + key[len(constraintPrefix):], s.Metadata.Configuration[key]})
		}
	}
	for field := range s.Schema.AllFields() {
		if field.Metadata[invariantKey] == nil {
			continue
		}
		var invariant struct{ Expression struct{ Expression string } }
		if json.Unmarshal([]byte(field.Metadata.Text(invariantKey)), &invariant) != nil {
			return nil, damaged(s.Folder, "the invariant of %q cannot be read", field.Name)
		}
		checks = append(checks, Check{"the invariant of " + field.Name, invariant.Expression.Expression})
	}
	return checks, nil
}

// CheckInsert refuses new rows, which have values for the given columns, if an identity column would have to number them.
func (t *Transaction) CheckInsert(given []int) error {
	for i, field := range t.Table.Schema.Fields {
		takesValue := string(field.Metadata[explicitKey]) == "true" && slices.Contains(given, i)
		if field.Metadata[identityKey] != nil && !takesValue {
			return t.Table.refusal("generating values for its identity column %q is not supported", field.Name)
		}
	}
	return nil
}

// CheckMergeInsert is CheckInsert for rows that are written among others, and so get no defaults.
func (t *Transaction) CheckMergeInsert(given []int) error {
	for i, field := range t.Table.Schema.Fields {
		if field.Metadata[defaultKey] != nil && !slices.Contains(given, i) {
			return t.Table.refusal("MERGE does not fill in the default of column %q; give it a value", field.Name)
		}
	}
	return t.CheckInsert(given)
}

// CheckUpdate refuses to assign to an identity column.
func (t *Transaction) CheckUpdate(assigned []int) error {
	for _, i := range assigned {
		if field := t.Table.Schema.Fields[i]; field.Metadata[identityKey] != nil {
			return t.Table.refusal("its identity column %q cannot be updated", field.Name)
		}
	}
	return nil
}

// bindsSchema reports whether something would be lost, or broken, if the table took other columns.
func (s *Snapshot) bindsSchema() bool {
	checks, err := s.checks()
	if err != nil || len(checks) > 0 || s.Mapping != NoMapping || s.enables("delta.enableChangeDataFeed") {
		return true
	}
	for field := range s.Schema.AllFields() {
		notes := field.Metadata
		if !field.Nullable || notes[generatedKey] != nil || notes[defaultKey] != nil || notes[identityKey] != nil {
			return true
		}
	}
	return false
}
