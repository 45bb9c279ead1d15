package plan

import (
	"slices"

	"mrsql/catalog"
	"mrsql/catalog/source"
	"mrsql/internal/expr"
	"mrsql/plan/logical"
	"mrsql/plan/stage"
)

// Options is what planning needs besides the query.
type Options struct {
	// Catalog gives the samples that estimates come from.
	Catalog  *catalog.Catalog
	Settings stage.Settings
	// Memory is the bytes that the query may use.
	Memory int64
	// Taken is how the writer of the result takes JSON. It is zero if the writer relies on shapes.
	Taken source.Taken
	// Notify, if not nil, takes notices for the user.
	Notify func(string)
}

// passes are the rewrites, in order. Filters are pushed before decorrelation, so that a subquery's
// domain is as small as it can be, and again after it, into the joins that it made.
var passes = []func(*planner){
	readHints,
	inlineShared,
	everyNode(foldConstants),
	everyNode(turnRightJoins),
	everyNode(lowerSetOperations),
	dropSorts,
	pruneColumns,
	everyNode(lowerGroupingSets),
	everyTree(strengthenJoins),
	everyTree(pushFilters),
	everyNode(decorrelate),
	everyNode(lowerDistinctAggregates),
	everyNode(relaxSubqueryJoins),
	everyNode(reduceQuantifiers),
	everyNode(lowerRecursion),
	everyTree(strengthenJoins),
	pushFiltersIntoShared,
	removeAliases,
	everyNode(dropDerivedKeys),
	pruneColumns,
	everyTree(pushPaths),
	everyNode(hoistParents),
	pruneColumns,
	everyNode(pruneFiles),
	orderJoins,
	everyNode(matchNullPatterns),
	everyNode(splitOrJoins),
	everyNode(compareExtremes),
	pruneColumns,
	everyNode(reduceAggregateInputs),
	everyNode(lowerQuantiles),
	everyNode(clusterGroups),
	everyNode(pushLimits),
	everyNode(limitRanks),
	trustReadings,
	shareScans,
	narrowColumns,
}

// Build plans a query. It rewrites q in place, so q cannot be planned again.
func Build(q *logical.Query, o Options) (*stage.Plan, error) {
	p := &planner{
		Options: o,
		query:   q,
		columns: q.Columns,
		main:    logical.Branch{Root: q.Root, Columns: slices.Clone(q.Output)},
	}
	p.estimator = newEstimator(o.Catalog, q.Columns)
	for _, pass := range passes {
		pass(p)
		if p.err != nil {
			return nil, p.err
		}
		p.estimator.forget()
	}
	plan := cut(p)
	return plan, p.err
}

// planner is the state of one Build.
type planner struct {
	Options
	query     *logical.Query
	columns   *logical.Columns
	main      logical.Branch
	hints     hints
	estimator *estimator
	// sharedScans holds what is read in place of some scans. Its IDs are 0 for columns that a scan lacks.
	sharedScans map[*logical.Scan]*logical.SharedScan
	// err is the first failure. A pass goes on to its end regardless, and its work is thrown away.
	err error
}

func (p *planner) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// everyTree makes a pass of a rule that rewrites a whole tree: the query's, and each Shared's.
func everyTree(rule func(*planner, logical.Node) logical.Node) func(*planner) {
	return func(p *planner) {
		for _, shared := range slices.Backward(p.shared()) {
			shared.Root = rule(p, shared.Root)
		}
		p.main.Root = rule(p, p.main.Root)
	}
}

// everyNode makes a pass of a rule that rewrites one node, whose inputs it has already rewritten.
func everyNode(rule func(*planner, logical.Node) logical.Node) func(*planner) {
	return everyTree(func(p *planner, root logical.Node) logical.Node {
		return rewrite(root, func(n logical.Node) logical.Node { return rule(p, n) })
	})
}

// shared lists the Shareds that the query reads, each before those that it reads itself.
func (p *planner) shared() []*logical.Shared {
	var list []*logical.Shared
	var add func(logical.Node)
	add = func(n logical.Node) {
		if scan, ok := n.(*logical.SharedScan); ok && !slices.Contains(list, scan.Shared) {
			walk(scan.Shared.Root, add)
			list = append(list, scan.Shared)
		}
	}
	walk(p.main.Root, add)
	slices.Reverse(list)
	return list
}

// walkAll visits every node of the query and of its Shareds.
func (p *planner) walkAll(visit func(logical.Node)) {
	walk(p.main.Root, visit)
	for _, shared := range p.shared() {
		walk(shared.Root, visit)
	}
}

// newColumnLike makes a new column with the name and type of another.
func (p *planner) newColumnLike(id expr.ColumnID) expr.ColumnID {
	field := p.columns.Fields[id]
	return p.columns.Add(field.Name, field.Type)
}

func (p *planner) twins(ids []expr.ColumnID) []expr.ColumnID {
	twins := make([]expr.ColumnID, len(ids))
	for i, id := range ids {
		twins[i] = p.newColumnLike(id)
	}
	return twins
}
