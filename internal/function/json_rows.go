package function

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"mrsql/internal/jsontext"
	"mrsql/internal/types"
)

// jsonNodeFields are the columns of json_each and json_tree, in the order in which jsonLister.add appends them.
var jsonNodeFields = []types.Field{
	{Name: "key", Type: types.Text.Type()},
	{Name: "value", Type: types.JSON.Type()},
	{Name: "type", Type: types.Text.Type()},
	{Name: "atom", Type: types.JSON.Type()},
	{Name: "id", Type: types.Int.Type()},
	{Name: "parent", Type: types.Int.Type()},
	{Name: "fullkey", Type: types.Text.Type()},
	{Name: "path", Type: types.Text.Type()},
}

func jsonRowFunctions() []Function {
	return []Function{
		{
			Names: "json_each",
			Class: Table,
			Args:  "json[, path]",
			Doc:   "A row for each member or element, with the columns key, value, type, atom, id, parent, fullkey and path.",
		},
		{
			Names: "json_tree",
			Class: Table,
			Args:  "json[, path]",
			Doc:   "Such a row for the value itself, and for each within it at any depth.",
		},
		{
			Names:     "json_each_list",
			Args:      "json[, path]",
			Doc:       "The rows of json_each, as a list of structs.",
			Example:   "len(json_each_list('[1, [2]]'))",
			Result:    "2",
			overloads: listingJSON((*jsonLister).addChildren),
		},
		{
			Names:     "json_tree_list",
			Args:      "json[, path]",
			Doc:       "The rows of json_tree, as a list of structs.",
			Example:   "len(json_tree_list('[1, [2]]'))",
			Result:    "4",
			overloads: listingJSON((*jsonLister).addTree),
		},
	}
}

func givesJSONNodes(s *Signature, args []Arg) error {
	s.Params[0] = asJSON(args[0].Type)
	s.Result = types.ListOf(types.StructOf(jsonNodeFields))
	return nil
}

func listingJSON(addAll func(*jsonLister, jsonNode) error) []overload {
	listing := specialized(func(c call) (body, error) {
		find, err := newSingleFinder(c)
		lister := &jsonLister{}
		return tryTexts(func(dst []byte, r row) ([]byte, error) {
			value, err := find(r)
			if value == nil {
				return dst, err
			}
			lister.start(dst, r)
			err = addAll(lister, jsonNode{value: value, key: nullDatum, parent: nullDatum, parentPathSize: len(lister.path)})
			return lister.list, err
		}), err
	})
	return one(takes(tAny, tText).optional(1).typed(givesJSONNodes).gives(tList, listing))
}

var nullDatum = types.Datum{Null: true}

// jsonNode is a value with its place in a document.
type jsonNode struct {
	value       []byte
	key, parent types.Datum
	// parentPathSize is how much of the lister's path leads to the parent.
	parentPathSize int
}

// jsonLister makes a list of structs of the values in one document, which it must be given in their order.
type jsonLister struct {
	list []byte
	room int
	// path leads to the present value.
	path []byte
	// A value's id is the number of keys and values before it. That of the value which uncounted starts with is id.
	uncounted []byte
	id        int64

	compact []byte
}

func (l *jsonLister) start(list []byte, r row) {
	l.list, l.room = list, r.room
	l.uncounted, l.id = r.bytes(0), 0

	l.path = append(l.path[:0], '$')
	switch {
	case !r.has(1):
	case strings.HasPrefix(r.text(1), "$"):
		l.path = append(l.path[:0], r.bytes(1)...)
	default:
		l.spellPath(r.text(1))
	}
}

// spellPath appends the steps of a key or a pointer that is known to lead to a value.
func (l *jsonLister) spellPath(text string) {
	path, _ := compileJSONPath(text)
	value := bytes.TrimSpace(l.uncounted)
	for _, step := range path {
		if value[0] == '{' {
			l.path = appendKeyStep(l.path, step.key)
		} else {
			l.path = fmt.Appendf(l.path, "[%d]", step.index)
		}
		value = step.child(value)
	}
}

// addChildren adds the members or elements of a node, or the node itself if it is neither object nor array.
func (l *jsonLister) addChildren(node jsonNode) error {
	if !jsontext.HasChildren(node.value) {
		return l.add(node)
	}
	return l.visitChildren(node.value, nullDatum, l.add)
}

func (l *jsonLister) addTree(root jsonNode) error {
	if err := jsontext.CheckWalkedDepth(root.value); err != nil {
		return err
	}
	return l.addBranch(root)
}

func (l *jsonLister) addBranch(node jsonNode) error {
	if err := l.add(node); err != nil {
		return err
	}
	return l.visitChildren(node.value, types.Datum{Word: l.id}, l.addBranch)
}

func (l *jsonLister) visitChildren(value []byte, parent types.Datum, visit func(jsonNode) error) error {
	node := jsonNode{parent: parent, parentPathSize: len(l.path)}
	var index int64
	for key, child := range jsontext.Children(value) {
		node.value = child
		l.path = l.path[:node.parentPathSize]
		if key != nil {
			node.key.Bytes = jsontext.Unquote(key)
			l.path = appendKeyStep(l.path, stringOf(node.key.Bytes))
		} else {
			l.path = append(strconv.AppendInt(append(l.path, '['), index, 10), ']')
			node.key.Bytes = l.path[node.parentPathSize+1 : len(l.path)-1]
		}

		if err := visit(node); err != nil {
			return err
		}
		index++
	}
	return nil
}

func (l *jsonLister) add(node jsonNode) error {
	// Both are slices of the document, so their capacities tell how far apart they start.
	skipped := cap(l.uncounted) - cap(node.value)
	l.id += int64(jsontext.CountTokens(l.uncounted[:skipped]))
	l.uncounted = l.uncounted[skipped:]

	l.compact = jsontext.AppendCompact(l.compact[:0], node.value)
	fields := [...]types.Datum{
		node.key,
		{Bytes: l.compact},
		{Bytes: []byte(jsontext.TypeOf(node.value))},
		{Bytes: node.value, Null: !isAtom(node.value)},
		{Word: l.id},
		node.parent,
		{Bytes: l.path},
		{Bytes: l.path[:node.parentPathSize]},
	}

	l.list = append(l.list, types.MarkValue)
	for i, field := range fields {
		l.list = jsonNodeFields[i].Type.AppendElement(l.list, field)
	}
	return checkSize(len(l.list), l.room)
}
