package function

import (
	"errors"

	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

// jsonQuery is a function that says something of the value at a path. Of several values, it gives a list.
type jsonQuery struct {
	result types.Type
	// set sets row i from a valid value.
	set func(out *vector.Vector, i int, value []byte) error
	// seesMissing has set called with nil where a path leads nowhere. Otherwise the result is then NULL.
	seesMissing bool
}

func (q jsonQuery) byPath() []overload {
	return []overload{q.taking(tAny, tText), q.taking(tAny, tInt), q.taking(tAny, tList)}
}

func (q jsonQuery) perhapsByPath() []overload { return append(q.byPath(), q.taking(tAny)) }

func (q jsonQuery) taking(params ...types.Kind) overload {
	return takes(params...).typed(q.inferTypes).gives(q.result.Kind, specialized(q.body))
}

func (q jsonQuery) inferTypes(s *Signature, args []Arg) error {
	s.Params[0] = asJSON(args[0].Type)
	s.Result = q.result
	if len(args) == 1 {
		return nil
	}

	if s.Params[1].Kind == tList {
		s.Params[1] = types.ListOf(tText.Type())
		s.Result = types.ListOf(q.result)
		if element := args[1].Type.Opened().Element(); element.Kind != tText && element.Kind != types.Null {
			return fault.New(fault.Query, "a list of JSON paths holds texts, such as '$[0]', and not %s", element)
		}
		return nil
	}

	text, _ := args[1].literal()
	path, err := compileJSONPath(text)
	if path.hasWildcard() {
		s.Result = types.ListOf(q.result)
	}
	return err
}

func (q jsonQuery) body(c call) (body, error) {
	if c.result.Depth() == q.result.Depth() {
		find, err := newSingleFinder(c)
		return q.single(find), err
	}
	find, err := newListFinder(c)
	return q.listed(find), err
}

func (q jsonQuery) setFound(out *vector.Vector, i int, value []byte) error {
	if value == nil && !q.seesMissing {
		return errNull
	}
	return q.set(out, i, value)
}

func (q jsonQuery) single(find singleFinder) body {
	return rows(func(out *vector.Vector, r row) error {
		value, err := find(r)
		if err != nil {
			return err
		}
		return q.setFound(out, r.i, value)
	})
}

func (q jsonQuery) listed(find listFinder) body {
	element := vector.New(q.result)
	return tryTexts(func(list []byte, r row) ([]byte, error) {
		values, err := find(r)
		if err != nil {
			return nil, err
		}

		for _, value := range values {
			element.Reset(1)
			if err := q.setFound(element, 0, value); errors.Is(err, errNull) {
				element.SetNull(0)
			} else if err != nil {
				return nil, err
			}
			list = element.AppendElement(list, 0)
			if err := checkSize(len(list), r.room); err != nil {
				return nil, err
			}
		}
		return list, nil
	})
}

// singleFinder returns the value that a call's second argument, if it has one, picks from its first; or nil.
type singleFinder func(r row) ([]byte, error)

func newSingleFinder(c call) (singleFinder, error) {
	if len(c.args) == 1 {
		return func(r row) ([]byte, error) { return r.json(0) }, nil
	}

	pathOf := func(r row) (jsonPath, error) { return jsonPath{{index: int(bounded(r.int(1))), hasIndex: true}}, nil }
	if c.args[1].Type.Kind != tInt {
		paths, err := newCache(c, 1, compileSinglePath)
		if err != nil {
			return nil, err
		}
		pathOf = func(r row) (jsonPath, error) { return paths.get(r.bytes(1)) }
	}

	return func(r row) ([]byte, error) {
		path, err := pathOf(r)
		if err != nil {
			return nil, err
		}
		document, err := r.json(0)
		if err != nil {
			return nil, err
		}
		return path.follow(document), nil
	}, nil
}

// listFinder returns the values that a wildcard or a list of paths picks. They last until the next call.
type listFinder func(r row) ([][]byte, error)

func newListFinder(c call) (listFinder, error) {
	if c.args[1].Type.Kind == tList {
		return findByEachPath(), nil
	}

	paths, err := newCache(c, 1, compileJSONPath)
	var search jsonSearch
	return func(r row) ([][]byte, error) {
		path, err := paths.get(r.bytes(1))
		if err != nil {
			return nil, err
		}
		document, err := r.json(0)
		if err != nil {
			return nil, err
		}
		return search.run(path, document, r.room)
	}, err
}

func findByEachPath() listFinder {
	lists := &cache[[]jsonPath]{compile: compilePathList}
	var found [][]byte
	return func(r row) ([][]byte, error) {
		paths, err := lists.get(r.bytes(1))
		if err != nil {
			return nil, err
		}
		document, err := r.json(0)
		if err != nil {
			return nil, err
		}

		found = found[:0]
		for _, path := range paths {
			found = append(found, path.follow(document))
		}
		return found, nil
	}
}
