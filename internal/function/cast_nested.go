package function

import (
	"slices"

	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// splitter appends the parts of a value: a list's elements, a struct's fields in the order of the
// type that it is cast to, or a map's keys and values in turn. It reports whether the value has that form.
type splitter func(parts []types.Datum, value []byte) ([]types.Datum, bool)

// partTypes returns the types that the parts of a nested value take in turn.
func partTypes(t types.Type) []types.Type {
	if t.Kind == tList {
		return []types.Type{t.Element()}
	}
	if t.Kind == tMap {
		return types.Of(t.Element().Fields())
	}
	return types.Of(t.Fields())
}

func (c Conversion) betweenNested() (body, bool) {
	switch from, to := c.From.Kind, c.To.Kind; {
	case from == tStruct && to == tStruct:
		return c.betweenStructs()
	case from == tStruct && to == tMap && !c.From.IsRow():
		return c.structToMap()
	case from == tList && to == tList:
		return c.byParts(partTypes(c.From), c.splitList)
	case from == tMap && to == tMap:
		return c.byParts(partTypes(c.From), c.splitMap)
	default:
		return body{}, false
	}
}

func (c Conversion) splitList(parts []types.Datum, list []byte) ([]types.Datum, bool) {
	return slices.AppendSeq(parts, c.From.Elements(list)), true
}

func (c Conversion) splitMap(parts []types.Datum, entries []byte) ([]types.Datum, bool) {
	for key, value := range c.From.Entries(entries) {
		parts = append(parts, key, value)
	}
	return parts, true
}

// betweenStructs drops the fields that the target lacks, and gives NULL for those that the source lacks.
func (c Conversion) betweenStructs() (body, bool) {
	matches := matchFields(c.From, c.To, false)
	if !slices.ContainsFunc(matches, func(at int) bool { return at >= 0 }) && len(c.From.Fields()) > 0 {
		return body{}, false
	}
	sources := make([]types.Type, len(matches))
	for i, at := range matches {
		if at >= 0 {
			sources[i] = c.From.Fields()[at].Type
		}
	}

	return c.byParts(sources, func(parts []types.Datum, value []byte) ([]types.Datum, bool) {
		parts = appendFields(parts, c.From, value)
		read := len(parts)
		for _, at := range matches {
			field := types.Datum{Null: true}
			if at >= 0 {
				field = parts[at]
			}
			parts = append(parts, field)
		}
		return slices.Delete(parts, 0, read), true
	})
}

func appendFields(parts []types.Datum, t types.Type, value []byte) []types.Datum {
	for _, field := range t.Fields() {
		var part types.Datum
		part, value = field.Type.ReadElement(value)
		parts = append(parts, part)
	}
	return parts
}

func (c Conversion) structToMap() (body, bool) {
	var sources []types.Type
	for _, field := range c.From.Fields() {
		sources = append(sources, tText.Type(), field.Type)
	}

	return c.byParts(sources, func(parts []types.Datum, value []byte) ([]types.Datum, bool) {
		for _, field := range c.From.Fields() {
			var part types.Datum
			part, value = field.Type.ReadElement(value)
			parts = append(parts, types.Datum{Bytes: []byte(field.Name)}, part)
		}
		return parts, true
	})
}

// byParts makes the cast that splits each value into parts, which have the source types in turn, and casts those.
func (c Conversion) byParts(sources []types.Type, split splitter) (body, bool) {
	targets := partTypes(c.To)
	each := make([]Conversion, len(sources))
	fails := c.From.Kind == tText || c.To.Kind == tMap
	for i, source := range sources {
		each[i] = c
		each[i].From, each[i].To = source, targets[i%len(targets)]
		b, ok := each[i].body()
		if !ok {
			return body{}, false
		}
		fails = fails || b.fails
	}

	compile := func(call) (Kernel, error) {
		n := &nestedCast{Conversion: c, split: split, keys: keyChecker{t: c.To}}
		for _, conversion := range each {
			kernel, err := conversion.Kernel()
			if err != nil {
				return nil, err
			}
			n.casts = append(n.casts, &partCast{kernel: kernel, in: vector.New(conversion.From), out: vector.New(conversion.To)})
		}
		return n.run, nil
	}
	return body{compile: compile, fails: fails}, true
}

// partCast casts one kind of part for a whole batch. Its kernel never sees a NULL.
type partCast struct {
	kernel  Kernel
	in, out *vector.Vector
	// next is the row of out that is put back next.
	next int
}

// nestedCast is the kernel of byParts.
type nestedCast struct {
	Conversion
	split splitter
	casts []*partCast
	keys  keyChecker

	parts []types.Datum
	// counts has the number of each row's parts, or -1 for a NULL row, and nulls tells which of all parts are NULL.
	counts []int
	nulls  []bool
}

func (n *nestedCast) run(out *vector.Vector, args []*vector.Vector) error {
	if err := n.takeApart(out, args[0]); err != nil {
		return err
	}
	for _, cast := range n.casts {
		cast.out.Reset(cast.in.Len())
		cast.out.LimitText(out.TextLimit())
		if err := cast.kernel(cast.out, []*vector.Vector{cast.in}); err != nil {
			return err
		}
	}
	return n.putTogether(out)
}

func (n *nestedCast) takeApart(out, in *vector.Vector) error {
	n.counts, n.nulls = n.counts[:0], n.nulls[:0]
	for _, cast := range n.casts {
		cast.in.Reset(0)
		cast.next = 0
	}

	for i := range out.Words {
		ok := !in.IsNull(i)
		if ok {
			n.parts, ok = n.split(n.parts[:0], in.Bytes(i))
		}
		if !ok {
			n.counts = append(n.counts, -1)
			if err := n.refuse(out, in, i); err != nil {
				return err
			}
			continue
		}

		n.counts = append(n.counts, len(n.parts))
		for k, part := range n.parts {
			n.nulls = append(n.nulls, part.Null)
			if !part.Null {
				column := n.casts[k%len(n.casts)].in
				column.SetDatum(column.Extend(1), part)
			}
		}
	}
	return nil
}

func (n *nestedCast) putTogether(out *vector.Vector) error {
	nulls := n.nulls
	for i, count := range n.counts {
		if count < 0 {
			continue
		}
		data := n.appendParts(out.Data, nulls[:count])
		nulls = nulls[count:]

		var err error
		if n.To.Kind == tMap {
			err = n.keys.check(data[len(out.Data):])
		}
		switch {
		case err == nil:
			err = setAppended(out, i, data)
		case n.Try:
			out.SetNull(i)
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (n *nestedCast) appendParts(dst []byte, nulls []bool) []byte {
	for k, null := range nulls {
		if n.To.Kind == tMap && k%2 == 0 {
			dst = append(dst, types.MarkValue)
		}
		if null {
			dst = append(dst, types.MarkNullLast)
			continue
		}
		cast := n.casts[k%len(n.casts)]
		dst = cast.out.AppendElement(dst, cast.next)
		cast.next++
	}
	return dst
}
