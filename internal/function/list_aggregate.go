package function

import (
	"bytes"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/function/aggregate"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// listAggregates are the short forms of list_aggregate, each of which is list_ and the name of an aggregate.
const listAggregates = "list_sum list_avg list_min list_max list_count list_first list_last list_any_value list_product " +
	"list_median list_mode list_mad list_histogram list_entropy list_string_agg list_approx_count_distinct " +
	"list_bool_and list_bool_or list_bit_and list_bit_or list_bit_xor " +
	"list_var_samp list_var_pop list_stddev_samp list_stddev_pop list_sem list_skewness list_kurtosis list_kurtosis_pop"

func listAggregateFunctions() []Function {
	return []Function{
		{
			Names:     "list_aggregate list_aggr array_aggregate array_aggr aggregate",
			Args:      "list, name, …",
			Doc:       "The aggregate of that name over the elements. Constants after the name are its further arguments.",
			Example:   "list_aggregate([1, 2], 'string_agg', '-')",
			Result:    "1-2",
			overloads: one(takes(tList, tText, tAny).optional(1).repeated().typed(likeAggregate).gives(tAny, specialized(aggregateLists))),
		},
		{
			Names: "is_histogram_other_bin",
			Args:  "key",
			Doc: "Whether a histogram's key stands for the values that fit no bin: " +
				"the greatest BIGINT, date or time, infinity, an empty text or list, or a struct of NULLs.",
			Example:   "is_histogram_other_bin('')",
			Result:    "true",
			overloads: one(takes(tAny).gives(tBool, infallible(isOtherBin))),
		},
		{
			Names:   listAggregates,
			Class:   Macro,
			Args:    "list",
			Doc:     "Short for list_aggregate with the aggregate that follows list_ in the name.",
			Example: "list_sum([1, null, 2])",
			Result:  "3",
			Arity:   exactly(1),
			expandNamed: func(name string, args ...Term) Term {
				return callOf("list_aggregate", args[0], constantOf(types.TextValue(strings.TrimPrefix(name, "list_"))))
			},
		},
	}
}

func isOtherBin(out *vector.Vector, args []*vector.Vector) {
	other := aggregate.OtherBin(args[0].Type)
	var element []byte
	for i := range out.Words {
		element = args[0].AppendElement(element[:0], i)
		out.Words[i] = types.BoolWord(bytes.Equal(element, other))
	}
}

// aggregateOf resolves the aggregate that a call of list_aggregate names, for a list of the given type.
func aggregateOf(list types.Type, args []Arg) (aggregate.Function, error) {
	name, isLiteral := args[1].literal()
	if !isLiteral {
		return aggregate.Function{}, fault.New(fault.Query, "list_aggregate needs the name of an aggregate as a constant, such as 'sum'")
	}
	given := []aggregate.Arg{{Type: list.Element()}}
	for _, arg := range args[2:] {
		given = append(given, aggregate.Arg{Type: arg.Type, Const: arg.Const})
	}
	f, err := aggregate.Resolve(strings.ToLower(name), given, false)
	if err == nil && len(f.Args) != 1 {
		err = fault.New(fault.Query, "%s takes two values from each row, and a list has only one", name)
	}
	return f, err
}

func likeAggregate(s *Signature, args []Arg) error {
	f, err := aggregateOf(s.Params[0], args)
	if err != nil {
		return err
	}
	if f.Args[0] != s.Params[0].Element() {
		s.Params[0] = types.ListOf(f.Args[0])
	}
	s.Result = f.Result
	return nil
}

// listAggregation feeds an accumulator batches of elements, with each row as a group.
type listAggregation struct {
	accumulator aggregate.Accumulator
	elements    *vector.Vector
	groups      []int32
}

func aggregateLists(c call) (body, error) {
	f, err := aggregateOf(c.args[0].Type, c.args)
	if err != nil {
		return body{}, err
	}
	a := &listAggregation{accumulator: f.New(), elements: vector.New(f.Args[0])}
	return fallible(a.run), nil
}

func (a *listAggregation) run(out *vector.Vector, args []*vector.Vector) error {
	a.accumulator.Reset()
	a.accumulator.Grow(out.Len())
	a.clear()
	for i := range out.Len() {
		for rest := args[0].Bytes(i); len(rest) > 0; {
			rest = a.elements.ReadElement(a.elements.Extend(1), rest)
			a.groups = append(a.groups, int32(i))
			if len(a.groups) < vector.BatchRows {
				continue
			}
			if err := a.flush(out.TextLimit()); err != nil {
				return err
			}
		}
	}
	if err := a.flush(out.TextLimit()); err != nil {
		return err
	}
	return a.accumulator.Results(out, 0, out.Len())
}

func (a *listAggregation) clear() {
	a.elements.Reset(0)
	a.groups = a.groups[:0]
}

func (a *listAggregation) flush(room int) error {
	if err := a.accumulator.Update(a.groups, []*vector.Vector{a.elements}); err != nil {
		return err
	}
	a.clear()
	return checkSize(a.accumulator.Size(), room)
}
