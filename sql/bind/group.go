package bind

import (
	"slices"
	"strconv"

	"mrsql/internal/expr"
	"mrsql/internal/fault"
	"mrsql/internal/types"
	"mrsql/plan/logical"
	"mrsql/sql/syntax"
	"mrsql/sql/token"
)

// grouping is a block's GROUP BY and aggregate calls.
type grouping struct {
	// explicit is set by GROUP BY or HAVING; an aggregate call alone also makes one group.
	explicit bool
	keys     []logical.Assignment
	// columnKeys finds the keys that are plain columns, and computedKeys lists the others.
	columnKeys   map[expr.ColumnID]int
	computedKeys []int
	// spellings are the collated keys, each with the aggregate that gives a text of its group.
	spellings []logical.Assignment
	sets      [][]int
	setID     expr.ColumnID
	calls     []logical.AggregateCall
	// callsOn indexes calls by the highest column that they use.
	callsOn map[expr.ColumnID][]int
	// ungrouped holds the latest use of each column of FROM after grouping, and firstUngrouped the first of all.
	ungrouped      map[expr.ColumnID]syntax.Name
	firstUngrouped *syntax.Name
	// notAKey is set if the binder's error is an aggregate or a window function before grouping.
	notAKey bool
}

func (g *grouping) aggregates() bool { return g.explicit || g.calls != nil }

func (g *grouping) keyOf(id expr.ColumnID) expr.ColumnID {
	if i, ok := g.columnKeys[id]; ok {
		return g.keys[i].ID
	}
	return 0
}

// findKey returns the index of the key that equals e, or -1.
func (g *grouping) findKey(e *expr.Expr) int {
	if e.Op == expr.Column {
		if i, ok := g.columnKeys[e.Column]; ok {
			return i
		}
		return -1
	}
	for _, i := range g.computedKeys {
		if expr.Equal(g.keys[i].Expr, e) {
			return i
		}
	}
	return -1
}

func (k *block) noteUngrouped(id expr.ColumnID, use syntax.Name) {
	if k.explicit {
		k.ungrouped[id] = use
	} else if k.firstUngrouped == nil {
		k.firstUngrouped = &syntax.Name{Text: use.Text, At: use.At}
	}
}

func (k *block) refuseUngrouped(use syntax.Name) *expr.Expr {
	return k.failf(use.At, "column %q must be in GROUP BY, or inside an aggregate such as any_value(%s)", use.Text, use.Text)
}

// lift restates e over the keys, if it stands after a GROUP BY.
func (k *block) lift(e *expr.Expr) *expr.Expr {
	if !k.explicit || !k.place.grouped || k.err != nil {
		return e
	}
	return e.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Op == expr.Const {
			return part
		}
		if i := k.findKey(part); i >= 0 {
			return k.columns.Ref(k.keys[i].ID)
		}
		if id := k.spellingOf(part); id != 0 {
			return k.columns.Ref(id)
		}
		if use, ok := k.ungrouped[part.Column]; ok && part.Op == expr.Column {
			k.refuseUngrouped(use)
		}
		return nil
	})
}

func (k *block) aggregateOver(input logical.Node) logical.Node {
	if !k.aggregates() {
		return input
	}
	if k.firstUngrouped != nil {
		k.refuseUngrouped(*k.firstUngrouped)
	}
	return &logical.Aggregate{Input: input, Keys: k.keys, Calls: k.calls, Sets: k.sets, SetID: k.setID}
}

func (k *block) startGrouping() {
	k.explicit, k.ungrouped, k.columnKeys = true, map[expr.ColumnID]syntax.Name{}, map[expr.ColumnID]int{}
}

// The limits of GROUP BY. Each set multiplies the rows that are aggregated.
const (
	maxGroupingSets = 4096
	maxComputedKeys = 4096
)

func (k *block) groupBy(node *syntax.Select) {
	k.place = k.beforeGrouping("GROUP BY")
	k.place.aliasesFirst = true
	if node.GroupByAll {
		k.groupByAll()
		return
	}
	k.place.unnests = &k.keyUnnests
	k.startGrouping()
	sets := [][]int{nil}
	for _, item := range node.GroupBy {
		sets = k.product(item.Pos(), sets, k.groupingSets(item))
	}
	if len(sets) > 1 {
		for _, spelling := range k.spellings {
			k.refuseCollation(node.Pos(), "grouping sets", spelling.Expr)
		}
		for i := range sets {
			slices.Sort(sets[i])
			sets[i] = slices.Compact(sets[i])
		}
		k.sets, k.setID = sets, k.columns.Add("grouping set", types.Int.Type())
	}
}

// groupByAll makes a key of each item that can be one, and is no constant.
func (k *block) groupByAll() {
	k.startGrouping()
	for _, it := range k.items {
		if k.err != nil {
			return
		}
		k.notAKey = false
		if e := k.item(it); k.notAKey {
			k.err = nil
		} else if len(e.Columns(nil)) > 0 {
			k.keyFromItem(it)
		}
	}
	k.explicit = k.keys != nil
}

// product returns the union of each of sets with each of others.
func (k *block) product(at token.Pos, sets, others [][]int) [][]int {
	if len(sets) == 1 && len(others) == 1 {
		return [][]int{append(sets[0], others[0]...)}
	}
	if !k.allowSets(at, len(sets)*len(others)) {
		return [][]int{nil}
	}
	var product [][]int
	for _, set := range sets {
		for _, other := range others {
			k.spend(at, len(set)+len(other))
			if k.err != nil {
				return [][]int{nil}
			}
			product = append(product, slices.Concat(set, other))
		}
	}
	return product
}

func (k *block) allowSets(at token.Pos, n int) bool {
	if n > maxGroupingSets {
		k.fail(at, fault.New(fault.TooLarge, "GROUP BY has more grouping sets than the limit of %d", maxGroupingSets))
	}
	return k.err == nil
}

// groupingSets returns the sets of one item of GROUP BY, as indexes of keys.
func (k *block) groupingSets(node syntax.Grouping) [][]int {
	sets := [][]int{nil}
	switch node := node.(type) {
	case *syntax.EmptyGrouping:
	case *syntax.Rollup:
		for _, part := range node.Items {
			k.spend(node.At, len(sets[0]))
			if k.allowSets(node.At, len(sets)+1) {
				sets = slices.Insert(sets, 0, slices.Concat(sets[0], k.keyList(part)))
			}
		}
	case *syntax.Cube:
		for _, part := range node.Items {
			sets = k.product(node.At, sets, [][]int{k.keyList(part), nil})
		}
	case *syntax.GroupingSets:
		sets = nil
		for _, part := range node.Items {
			if k.allowSets(node.At, len(sets)) {
				sets = append(sets, k.groupingSets(part)...)
			}
		}
	default:
		sets[0] = k.keyList(node)
	}
	return sets
}

func (k *block) keyList(node syntax.Grouping) []int {
	list, ok := node.(*syntax.GroupKeys)
	if !ok {
		k.failf(node.Pos(), "ROLLUP and CUBE take only keys, and lists of keys")
		return nil
	}
	var keys []int
	for _, key := range rowOf(list.Keys) {
		keys = append(keys, k.key(key))
	}
	return keys
}

// key binds an expression, an alias or a position, and returns its index among the keys.
func (k *block) key(node syntax.Expr) int {
	switch key := syntax.Unparen(node).(type) {
	case *syntax.Number:
		if i := k.ordinal(key, len(k.items)); i >= 0 {
			return k.keyFromItem(k.items[i])
		}
	case *syntax.Column:
		if it := k.aliases[fold(key.Text)]; it != nil && key.Qualifier == "" && len(k.scope.find(key.Name)) != 1 {
			return k.keyFromItem(it)
		}
	}
	e := k.expression(node)
	return k.addKey(node.Pos(), k.describe(e), e)
}

// ordinal returns the index that a number in GROUP BY or ORDER BY stands for, or -1.
func (b *binder) ordinal(number *syntax.Number, items int) int {
	n, err := strconv.Atoi(number.Text)
	if err != nil || n < 1 || n > items {
		b.failf(number.At, "%.20s is no position in the select list, which has the columns 1 to %d", number.Text, items)
		return -1
	}
	return n - 1
}

func (k *block) keyFromItem(it *item) int {
	e := k.item(it)
	i := k.addKey(it.at, it.name, e)
	it.key = k.keys[i].ID
	if k.collationOf(it.at, e) != 0 {
		it.key = k.spellingOf(e)
	}
	return i
}

func (k *block) addKey(at token.Pos, name string, e *expr.Expr) int {
	if k.collationOf(at, e) != 0 {
		return k.addCollatedKey(at, name, e)
	}
	if i := k.findKey(e); i >= 0 {
		return i
	}
	if e.Op == expr.Column {
		k.mention(e.Column)
		k.columnKeys[e.Column] = len(k.keys)
	} else {
		k.computedKeys = append(k.computedKeys, len(k.keys))
	}
	if len(k.computedKeys) > maxComputedKeys {
		k.fail(at, fault.New(fault.TooLarge, "GROUP BY has more expressions than the limit of %d", maxComputedKeys))
	}
	k.keys = append(k.keys, logical.Assignment{ID: k.define(name, e), Expr: e})
	return len(k.keys) - 1
}

// groupingFunction binds grouping(a, b): a bit for each argument, set in the sets that lack it.
func (k *block) groupingFunction(c syntax.Call) *expr.Expr {
	if !k.place.grouped {
		return k.misplaced(c, "an aggregate")
	}
	if len(c.Args) == 0 || len(c.Args) > 62 {
		return k.failf(c.At, "%s takes 1 to 62 keys of GROUP BY", c.Name)
	}
	masks := make([]int64, len(k.sets))
	for _, arg := range c.Args {
		e := k.lift(k.expression(arg))
		key := slices.IndexFunc(k.keys, func(key logical.Assignment) bool { return e.Op == expr.Column && key.ID == e.Column })
		if key < 0 {
			return k.failf(arg.Pos(), "the arguments of %s must be keys of GROUP BY", c.Name)
		}
		for i, set := range k.sets {
			masks[i] *= 2
			if !slices.Contains(set, key) {
				masks[i]++
			}
		}
	}
	k.spend(c.At, len(masks))
	var cases []*expr.Expr
	for i, mask := range masks {
		if mask != 0 {
			cases = append(cases, k.call(c.At, "=", k.columns.Ref(k.setID), integer(int64(i))), integer(mask))
		}
	}
	if cases == nil {
		return integer(0)
	}
	e, err := expr.NewCase(append(cases, integer(0))...)
	return k.built(c.At, e, err)
}
