package types

import (
	"fmt"
	"regexp"
	"strings"
)

// String returns the type as SQL spells it. Shaped JSON goes by its shape.
func (t Type) String() string {
	switch {
	case t.Kind == Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case t.IsShaped():
		return t.Opened().String()
	case t.Kind == List:
		return t.Element().String() + "[]"
	case t.Kind == Struct:
		return "STRUCT(" + spellFields(t.Fields()) + ")"
	case t.Kind == Map:
		key, value := t.KeyAndValue()
		return fmt.Sprintf("MAP(%s, %s)", key, value)
	default:
		return t.Kind.String()
	}
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func spellFields(fields []Field) string {
	spelled := make([]string, len(fields))
	for i, field := range fields {
		name := field.Name
		if name != "" && !plainName.MatchString(name) {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		spelled[i] = strings.TrimPrefix(name+" "+field.Type.String(), " ")
	}
	return strings.Join(spelled, ", ")
}
