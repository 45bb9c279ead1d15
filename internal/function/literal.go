package function

import (
	"encoding/json"
	"strings"

	"mrsql/internal/format/number"
	"mrsql/internal/types"
)

// adapt reads a literal as a value of a kind, or of a wider one if it needs that.
func adapt(arg Arg, kind types.Kind) (Arg, bool) {
	text, ok := arg.literal()
	if isShapeless(arg.Type) && arg.Const != nil && !arg.Const.Null && kind.Type().IsNumber() {
		text, ok = arg.Const.Text, true // a constant JSON number has the type of its digits
	}
	if !ok || !hasLiterals(kind) {
		return arg, false
	}
	var v types.Value
	if kind.Type().IsNumber() {
		v, ok = numberLiteral(strings.TrimSpace(text))
	} else {
		var err error
		v, err = Conversion{From: arg.Type, To: kind.Type(), Exact: true}.Value(*arg.Const)
		if err != nil && kind == tDate {
			return adapt(arg, tTimestamp)
		}
		ok = err == nil
	}
	if !ok {
		return arg, false
	}
	return Arg{Type: v.Type, Const: &v}, true
}

// spells reports whether arg is a literal that can be read as a value of type t, which then prints as that literal.
func spells(arg Arg, t types.Type) bool {
	text, ok := arg.literal()
	if !ok || t.Kind == tJSON && !json.Valid([]byte(text)) {
		return false
	}
	v, err := Conversion{From: arg.Type, To: t, Exact: true}.Value(*arg.Const)
	return err == nil && !v.Null && v.String() == text
}

// hasLiterals reports whether a quoted literal can stand for a plain value of a kind other than TEXT.
func hasLiterals(kind types.Kind) bool {
	switch kind {
	case tBool, tInt, tDecimal, tDouble, tDate, tTime, tTimestamp, tInterval:
		return true
	case types.Null, tText, tList, tStruct, tMap, tJSON, tBlob:
	}
	return false
}

// numberLiteral reads a number in the narrowest type that holds it.
func numberLiteral(text string) (types.Value, bool) {
	if n, ok := number.ParseInt([]byte(text)); ok {
		return types.IntValue(n), true
	}
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) <= types.MaxDigits && !strings.ContainsAny(text, "eE") {
		if x, _, ok := number.ParseDecimal([]byte(text), len(fraction)); ok {
			return types.DecimalValue(types.DecimalOf(max(countDigits(x), len(fraction)), len(fraction)), x), true
		}
	}
	f, ok := number.ParseDouble([]byte(text))
	return types.DoubleValue(f), ok
}
