package function

import (
	"encoding/json"
	"errors"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// withJSON casts from or to JSON. Casts to TEXT, and those that keep the bytes, are not among these.
func (c Conversion) withJSON() (body, bool) {
	isText := c.From.Kind == types.Text || c.From.Kind == types.JSON
	switch {
	case c.From.IsShaped():
		return c.fromShaped()
	case !isText:
		return c.toJSON()
	case c.To.Kind == types.JSON && !c.To.IsShaped():
		return c.textAsJSON(), true
	default:
		return c.fromJSON(), true
	}
}

// textAsJSON validates only for TRY_CAST. Otherwise that is left to whatever looks into the value.
func (c Conversion) textAsJSON() body {
	if !c.Try {
		return infallible(relabel)
	}
	return tryTexts(func(dst []byte, r row) ([]byte, error) {
		if !json.Valid(r.bytes(0)) {
			return nil, errNull
		}
		return append(dst, r.bytes(0)...), nil
	})
}

func (c Conversion) toJSON() (body, bool) {
	switch {
	case c.From.Kind == types.Blob && c.From.IsTextual():
		return c.through(tText.Type())
	case c.To.IsShaped() && !sameButForOrigins(c.From, c.To.Decoded()):
		return c.through(c.To.Decoded())
	default:
		return texts(appendAsJSON), true
	}
}

func appendAsJSON(dst []byte, r row) []byte { return r.args[0].AppendJSON(dst, r.i) }

// fromShaped decodes a value as what it is. To any other type it is cast as that list, struct or map would be.
func (c Conversion) fromShaped() (body, bool) {
	if !sameButForOrigins(c.From.Decoded(), c.To.Decoded()) {
		return c.through(c.From.Opened())
	}
	return specialized(func(call) (body, error) {
		decoder := newJSONDecoder(c.To, decodingRules{shaped: true})
		return rows(func(out *vector.Vector, r row) error { return decoder.set(out, r.i, r.bytes(0)) }), nil
	}).safe(), true
}

func sameButForOrigins(a, b types.Type) bool {
	return a.From(types.Computed).Plain() == b.From(types.Computed).Plain()
}

// through casts in two steps.
func (c Conversion) through(middle types.Type) (body, bool) {
	first, second := c, c
	first.To, second.From = middle, middle
	firstBody, hasFirst := first.body()
	secondBody, hasSecond := second.body()

	return specialized(func(call) (body, error) {
		toMiddle, err := firstBody.compile(call{})
		if err != nil {
			return body{}, err
		}
		fromMiddle, err := secondBody.compile(call{})
		return fallible(chain(toMiddle, vector.New(middle), fromMiddle)), err
	}), hasFirst && hasSecond
}

// chain returns the kernel that gives second what first makes.
func chain(first Kernel, between *vector.Vector, second Kernel) Kernel {
	secondArgs := []*vector.Vector{between}
	return func(out *vector.Vector, args []*vector.Vector) error {
		between.Reset(out.Len())
		between.LimitText(out.TextLimit())
		if err := first(between, args); err != nil {
			return err
		}
		if err := second(out, secondArgs); err != nil {
			return err
		}
		for i, null := range between.Nulls {
			if null {
				out.SetNull(i)
			}
		}
		return nil
	}
}

// fromJSON casts JSON of unknown shape.
func (c Conversion) fromJSON() body {
	needsAll := !c.Try && !c.To.IsShaped()
	rules := decodingRules{lenient: c.Try, exact: c.Exact, needsAllFields: needsAll, needsAllKeys: needsAll}

	return specialized(func(call) (body, error) {
		decoder := newJSONDecoder(c.To, rules)
		return rows(func(out *vector.Vector, r row) error {
			value, err := r.json(0)
			switch {
			case r.null(0):
				return errNull
			case err == nil:
				return c.naming(decoder.set(out, r.i, value))
			case decoder.read != nil && decoder.read(out, r.i, r.bytes(0)):
				return nil // what is declared JSON may be any text
			case c.Try:
				return errNull
			default:
				return c.naming(err)
			}
		}), nil
	})
}

// naming adds the user's column to an error about a value.
func (c Conversion) naming(err error) error {
	if err == nil || c.Column == "" || errors.Is(err, ErrNoRoom) {
		return err
	}
	return fault.New(fault.Data, "column %q: %v", c.Column, err)
}
