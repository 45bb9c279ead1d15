package function

import (
	"slices"

	"mrsql/internal/types"
)

func hasReading(arg Arg) bool { return arg.Type.HasReading() }

// readingType is plainType for args of which some have a reading. It reports false if they count as any text does.
func (u unifier) readingType(args []Arg) (types.Type, bool) {
	if u.compares {
		return comparedByValue(args)
	}

	shared, isShared := sharedReading(args)
	if isShared {
		return types.TextWith(shared), true
	}
	if slices.ContainsFunc(args, isTyped) {
		t, ok := typeOfValues(args)
		if ok {
			return t, true
		}
	}
	if shared.Style == "" && shared.Doubt == types.StrayRow {
		return types.Type{}, false
	}

	message := shared.Message
	if shared.HasValues() {
		message += "; here it is mixed with text of another style, so it sorts as text and has no values; cast each part to its value first"
	}
	_, _, err := unify(args)
	return types.TextWith(types.Reading{Doubt: types.MixedStyles, Message: message}), err == nil
}

func isTyped(arg Arg) bool { return arg.Type.Kind != tText }

// comparedByValue returns the type in which formatted text equals a number or a date. Texts equal each other as
// typed, as they group: $9.50 is not 9.50 €.
func comparedByValue(args []Arg) (types.Type, bool) {
	if !slices.ContainsFunc(args, isTyped) {
		return types.Type{}, false
	}
	return typeOfValues(args)
}

// typeOfValues returns the common type of args, with each formatted text taken as its value.
func typeOfValues(args []Arg) (types.Type, bool) {
	values := slices.Clone(args)
	for i, arg := range args {
		if IsFormatted(arg.Type) {
			values[i] = Arg{Type: arg.Type.Reading().Value}
		}
	}
	t, hasText, err := unify(values)
	return t, err == nil && !hasText
}

// sharedReading returns a reading that holds for all args. If there is none, it returns the first, and false.
func sharedReading(args []Arg) (types.Reading, bool) {
	var readings []types.Reading
	for _, arg := range args {
		r := arg.Type.Reading()
		if r.Doubt == types.TwoReadings {
			return r, true
		}
		if hasReading(arg) {
			readings = append(readings, r)
		}
	}

	shared := readings[0]
	for _, r := range readings {
		value, _, err := unify([]Arg{{Type: shared.Value}, {Type: r.Value}})
		if err != nil || !r.HasValues() || r.Style != shared.Style {
			return readings[0], false
		}
		if r.Doubt > shared.Doubt {
			shared = r
		}
		shared.Value = value
	}
	return shared, !slices.ContainsFunc(args, func(arg Arg) bool { return !hasReading(arg) && !readsBack(arg, shared) })
}

// readsBack reports whether arg is a constant whose text has its value under a reading, as the 0 of coalesce(amount, 0) does.
func readsBack(arg Arg, r types.Reading) bool {
	if arg.Const == nil || arg.Const.Null {
		return arg.Const != nil
	}
	cell := types.Value{Type: types.TextWith(r), Text: arg.Const.String()}
	read, err := Conversion{From: cell.Type, To: r.Value, Exact: true}.Value(cell)
	if err != nil || !isTyped(arg) {
		return err == nil
	}
	back, err := Conversion{From: r.Value, To: arg.Type}.Value(read)
	return err == nil && back == *arg.Const
}
