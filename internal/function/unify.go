package function

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

// CommonType returns the type that holds the values of all args, as the branches of a CASE need.
// If one of them is text that is not a literal of the others' type, that is TEXT.
func CommonType(args []Arg) (types.Type, error) { return unifier{}.typeOf(args) }

// ComparisonType returns the type in which args are compared. Text is read as the type of the others,
// unless those are textual themselves.
func ComparisonType(args []Arg) (types.Type, error) { return unifier{compares: true}.typeOf(args) }

// plainType is typeOf for args that are not nested, JSON or BLOB.
func (u unifier) plainType(args []Arg) (types.Type, error) {
	if slices.ContainsFunc(args, hasReading) {
		t, ok := u.readingType(args)
		if ok {
			return t, nil
		}
	}

	t, hasText, err := unify(args)
	switch {
	case !hasText:
	case t.Kind == types.Null || !u.compares:
		t = tText.Type()
	case t.Kind == tDate:
		t = tTimestamp.Type()
	case t.Kind == tInt || t.Kind == tDecimal:
		t = types.DecimalOf(types.MaxDigits, max(int(t.Scale), textScale(args)))
	}
	return t, err
}

// textScale leaves room for a double's digits after the point and for any 64-bit id before it, or for a longer constant.
func textScale(args []Arg) int {
	scale := 17
	for _, arg := range args {
		if arg.Const != nil && arg.Type.Kind == tDecimal {
			scale = min(scale, types.MaxDigits-countDigits(arg.Const.Int128())+int(arg.Type.Scale))
		}
	}
	return scale
}

// unify returns the common type of the args that are not text and of the literals that can take their type,
// and whether any other text is left.
func unify(args []Arg) (t types.Type, hasText bool, err error) {
	var u union
	for _, arg := range args {
		if arg.Type.Kind != tText && !u.add(arg) {
			return t, false, errMix(u.result(), arg.Type)
		}
	}
	for _, arg := range args {
		if arg.Type.Kind == tText {
			adapted, ok := adapt(arg, u.kind)
			hasText = !ok || !u.add(adapted) || hasText
		}
	}
	return u.result(), hasText, nil
}

func errMix(a, b types.Type) error {
	return fault.New(fault.Query, "cannot mix %s and %s; cast one of them", a, b)
}

// union is the narrowest plain type that holds all that was added.
type union struct {
	kind         types.Kind
	whole, scale int
}

func (u *union) add(arg Arg) bool {
	whole, scale := digits(arg)
	u.whole, u.scale = max(u.whole, whole), max(u.scale, scale)
	kind, ok := widerKind(u.kind, arg.Type.Kind)
	if ok {
		u.kind = kind
	}
	return ok
}

func (u *union) result() types.Type {
	if u.kind == tDecimal {
		return decimalType(u.whole, u.scale)
	}
	return u.kind.Type()
}

// isNumeric reports whether a kind is among those that widen to one another as numbers.
func isNumeric(kind types.Kind) bool { return kind == tBool || kind.Type().IsNumber() }

// widerKind relies on the order of the kinds: BOOLEAN, BIGINT, DECIMAL, DOUBLE.
func widerKind(a, b types.Kind) (types.Kind, bool) {
	narrow, wide := min(a, b), max(a, b)
	bothNumeric := isNumeric(narrow) && isNumeric(wide)
	bothMoments := narrow == tDate && wide == tTimestamp
	return wide, narrow == wide || narrow == types.Null || bothNumeric || bothMoments
}

// digits returns how many digits an exact number has before and after the point.
func digits(arg Arg) (whole, scale int) {
	switch t := arg.Type; {
	case t.Kind == tDecimal:
		return int(t.Precision - t.Scale), int(t.Scale)
	case t.Kind == tInt && arg.Const != nil:
		return countDigits(types.Int128From(arg.Const.Word)), 0
	case t.Kind == tInt:
		return types.WordDigits + 1, 0
	case t.Kind == tBool:
		return 1, 0
	default:
		return 0, 0
	}
}

func countDigits(x types.Int128) int {
	count := 1
	for count < types.MaxDigits && !x.Fits(count) {
		count++
	}
	return count
}

// decimalType keeps the scale where the digits are too many: a value that then does not fit is an overflow.
func decimalType(whole, scale int) types.Type {
	return types.DecimalOf(max(1, min(whole+scale, types.MaxDigits)), scale)
}

func asDecimal(arg Arg) types.Type { return decimalType(digits(arg)) }

// compared casts all arguments to their ComparisonType, which is also the result's unless that is declared.
func compared(s *Signature, args []Arg) error {
	t, err := ComparisonType(args)
	for i := range s.Params {
		s.Params[i] = t
	}
	if s.Result.Kind == tAny {
		s.Result = t
	}
	return err
}

// likeFirst gives the result the type of the first parameter.
func likeFirst(s *Signature, _ []Arg) error {
	s.Result = s.Params[0]
	return nil
}

func givesType(t types.Type) func(*Signature, []Arg) error {
	return func(s *Signature, _ []Arg) error {
		s.Result = t
		return nil
	}
}
