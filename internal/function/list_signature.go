package function

import (
	"slices"

	"mrsql/internal/fault"
	"mrsql/internal/types"
)

var (
	givesTexts    = givesType(types.ListOf(tText.Type()))
	givesIntegers = givesType(types.ListOf(tInt.Type()))
)

func givesElement(s *Signature, _ []Arg) error {
	s.Result = s.Params[0].Element()
	return nil
}

func oneDimension(_ *Signature, args []Arg) error {
	if len(args) > 1 && (args[1].Const == nil || *args[1].Const != types.IntValue(1)) {
		return fault.New(fault.Query, "a list has one dimension, so the second argument of array_length can only be 1")
	}
	return nil
}

func listOf(element types.Type) (types.Type, error) {
	list := types.ListOf(element)
	return list, checkDepth(list)
}

func listOfArgs(s *Signature, args []Arg) error {
	element, err := CommonType(args)
	if err != nil {
		return err
	}
	for i := range s.Params {
		s.Params[i] = element
	}
	s.Result, err = listOf(element)
	return err
}

func sameLists(s *Signature, args []Arg) error {
	s.Result = tAny.Type()
	return compared(s, append(args, Arg{Type: tList.Type()}))
}

// listAndElement casts a list and a value to one type of element.
func listAndElement(s *Signature, args []Arg) (err error) {
	s.Params[1], err = CommonType([]Arg{{Type: s.Params[0].Element()}, args[1]})
	if err != nil {
		return err
	}
	s.Params[0], err = listOf(s.Params[1])
	if s.Result.Kind == tList {
		s.Result = s.Params[0]
	}
	return err
}

func elementAndList(s *Signature, args []Arg) error {
	slices.Reverse(s.Params)
	defer slices.Reverse(s.Params)
	return listAndElement(s, []Arg{args[1], args[0]})
}
