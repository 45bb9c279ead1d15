package aggregate

import (
	"bytes"
	"encoding/json"

	"mrsql/internal/fault"
	"mrsql/internal/jsontext"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

var jsonType = types.JSON.Type()

func jsonArraySignature(f *Function, args []Arg) bool {
	return len(args) == 1 && f.set(jsonType, args[0].Type)
}

func jsonObjectSignature(f *Function, args []Arg) bool {
	return len(args) == 2 && f.set(jsonType, textType, args[1].Type)
}

func jsonStructureSignature(f *Function, args []Arg) bool {
	return len(args) == 1 && f.set(jsonType, jsonType)
}

func newJSONArray(f Function) accumulator {
	return &collection{ordered: f.Ordered, keepsNulls: true, encode: (*vector.Vector).AppendJSON, finish: enclosedBy('[', ']')}
}

// enclosedBy joins the children of an array or an object. One that is empty is left out.
func enclosedBy(opening, closing byte) func(*vector.Vector, int, values) {
	return func(result *vector.Vector, i int, v values) {
		start := len(result.Data)
		data := append(result.Data, opening)
		for _, span := range v.spans {
			if child := v.bytes(span); len(child) > 0 {
				data = append(append(data, child...), ',')
			}
		}
		result.Data = jsontext.Close(data, closing)
		result.Words[i] = vector.Span(start, len(result.Data)-start)
	}
}

// jsonObject collects the text of each member.
type jsonObject struct {
	*collection
	members *vector.Vector
	member  []byte
}

func newJSONObject(f Function) accumulator {
	return &jsonObject{
		collection: &collection{ordered: f.Ordered, encode: (*vector.Vector).AppendText, finish: enclosedBy('{', '}')},
		members:    vector.New(textType),
	}
}

func (o *jsonObject) Update(groups []int32, args []*vector.Vector) error {
	keys, values, order := args[0], args[1], args[2:]
	o.members.Reset(len(groups))
	for i := range groups {
		o.member = o.member[:0]
		if !keys.IsNull(i) {
			o.member = append(jsontext.AppendString(o.member, keys.Bytes(i)), ':')
			o.member = values.AppendJSON(o.member, i)
		}
		o.members.SetBytes(i, o.member)
	}
	return o.collection.Update(groups, append([]*vector.Vector{o.members}, order...))
}

// jsonStructures holds the structure that each group's values have in common.
type jsonStructures struct {
	slots[jsontext.Structure]
	partsSize int
}

func newJSONStructures(Function) accumulator { return &jsonStructures{} }

func (*jsonStructures) stateTypes() []types.Type { return []types.Type{textType} }

func (s *jsonStructures) Update(groups []int32, args []*vector.Vector) error {
	for i, g := range groups {
		if args[0].IsNull(i) {
			continue
		}
		value := args[0].Bytes(i)
		if !json.Valid(value) {
			return fault.New(fault.Data, "%.80q is not valid JSON; json_valid finds such rows", value)
		}
		if err := jsontext.CheckWalkedDepth(value); err != nil {
			return err
		}
		s.partsSize += s.states[g].Add(bytes.TrimSpace(value))
	}
	return nil
}

func (s *jsonStructures) Merge(groups []int32, states []*vector.Vector) error {
	for i, g := range groups {
		if !states[0].IsNull(i) {
			s.partsSize += s.states[g].Merge(states[0].Bytes(i))
		}
	}
	return nil
}

func (s *jsonStructures) States(states []*vector.Vector, from, to int) {
	spellStructures(states[0], s.states[from:to], (*jsontext.Structure).AppendState)
}

func (s *jsonStructures) Results(result *vector.Vector, from, to int) error {
	spellStructures(result, s.states[from:to], (*jsontext.Structure).Append)
	return checkAddressable(len(result.Data))
}

func spellStructures(out *vector.Vector, structures []jsontext.Structure, spell func(*jsontext.Structure, []byte) []byte) {
	out.Reset(len(structures))
	for i := range structures {
		if structures[i].IsEmpty() {
			out.SetNull(i)
			continue
		}
		start := len(out.Data)
		out.Data = spell(&structures[i], out.Data)
		out.Words[i] = vector.Span(start, len(out.Data)-start)
	}
}

func (s *jsonStructures) Reset() {
	clear(s.states)
	s.slots.Reset()
	s.partsSize = 0
}

func (s *jsonStructures) Size() int { return s.slots.Size() + s.partsSize }
