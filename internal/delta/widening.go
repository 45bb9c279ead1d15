package delta

import (
	"encoding/json"
	"slices"

	"mrsql/internal/fault"
)

// typeChange records that older files hold a field, or a part of it, in a narrower type.
type typeChange struct {
	FromType string `json:"fromType"`
	ToType   string `json:"toType"`
}

// widerTypes has what each type may become, decimals aside.
var widerTypes = map[string][]string{
	"byte":    {"short", "integer", "long", "double"},
	"short":   {"integer", "long", "double"},
	"integer": {"long", "double"},
	"float":   {"double"},
	"date":    {"timestamp_ntz"},
}

// integerDigits has the digits that a decimal needs before its point to take the place of an integer.
var integerDigits = map[string]int{"byte": 10, "short": 10, "integer": 10, "long": 20}

func (c typeChange) keepsValues() bool {
	precision, scale, toDecimal := decimalOf(c.ToType)
	if !toDecimal {
		return slices.Contains(widerTypes[c.FromType], c.ToType)
	}
	if digits, fromInteger := integerDigits[c.FromType]; fromInteger {
		return precision-scale >= digits
	}
	oldPrecision, oldScale, fromDecimal := decimalOf(c.FromType)
	return fromDecimal && scale >= oldScale && precision-scale >= oldPrecision-oldScale
}

// checkTypeChanges refuses a change of type that the protocol does not define. A plain cast reads all others.
func (s *Snapshot) checkTypeChanges() error {
	for field := range s.Schema.AllFields() {
		recorded, changed := field.Metadata["delta.typeChanges"]
		if !changed {
			continue
		}
		var changes []typeChange
		if json.Unmarshal(recorded, &changes) != nil {
			return damaged(s.Folder, "the type changes of %q cannot be read", field.Name)
		}
		for _, change := range changes {
			if !change.keepsValues() {
				return fault.New(fault.Query, "cannot read the Delta table '%s': the change of %q from %s to %s is not supported",
					s.Folder, field.Name, change.FromType, change.ToType)
			}
		}
	}
	return nil
}
