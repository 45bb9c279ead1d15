package plan

import (
	"slices"

	"mrsql/catalog"
	"mrsql/internal/expr"
	"mrsql/internal/types"
	"mrsql/internal/vector"
	"mrsql/plan/logical"
)

// pruneFiles lets a scan skip what the filter over it would reject whole: files, by their names and
// folders, and Parquet's row groups, by their ranges. The filter stays.
func pruneFiles(_ *planner, n logical.Node) logical.Node {
	f, ok := n.(*logical.Filter)
	if !ok {
		return n
	}
	if scan, ok := f.Input.(*logical.Scan); ok {
		conjuncts := f.Condition.Conjuncts()
		scan.Table = keepFiles(scan, conjuncts)
		if ranges := rangesOf(scan, conjuncts); len(ranges) > 0 {
			scan.Table = scan.Table.WithRanges(ranges)
		}
	}
	return n
}

// keepFiles returns the table of the files that can have a row for which the conjuncts hold.
func keepFiles(scan *logical.Scan, conjuncts []*expr.Expr) *catalog.Table {
	perFile := make([]bool, len(scan.Positions))
	for i, position := range scan.Positions {
		perFile[i] = scan.Table.Columns[position].PerFile
	}
	if !slices.Contains(perFile, true) {
		return scan.Table
	}
	ids := only(scan.IDs, perFile)
	columns := setOf(ids...)
	var tests []*expr.Expr
	for _, e := range conjuncts {
		if columns.covers(e) && !e.Volatile() {
			tests = append(tests, e)
		} else if implied := restrictTo(columns, e); implied != nil {
			tests = append(tests, implied)
		}
	}
	if len(tests) == 0 {
		return scan.Table
	}
	files, err := selectRows(expr.NewAnd(tests...), ids, scan.Table.PerFile(only(scan.Positions, perFile)))
	if err != nil {
		// Whether a row reaches the failing test is for the run to find out.
		return scan.Table
	}
	return scan.Table.Keep(files)
}

// selectRows returns the numbers of the rows for which a condition holds.
func selectRows(condition *expr.Expr, ids []expr.ColumnID, batches []*vector.Batch) ([]int, error) {
	test, err := expr.CompileFilter(condition, ids)
	if err != nil {
		return nil, err
	}
	var selected []int
	first := 0
	for _, batch := range batches {
		rows, err := test.Select(batch)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			selected = append(selected, first+int(row))
		}
		first += batch.Len
	}
	return selected, nil
}

// rangesOf returns bounds, inclusive, that the conjuncts set on single columns.
func rangesOf(scan *logical.Scan, conjuncts []*expr.Expr) []catalog.Range {
	var ranges []catalog.Range
	for _, e := range conjuncts {
		column, ok := comparedWithConstants(e)
		if !ok || e.Op == expr.In || e.Name == "<>" {
			continue
		}
		bound, flipped := e.Args[1].Value, isConst(e.Args[0])
		if flipped {
			bound = e.Args[0].Value
		}
		r := catalog.Range{Position: scan.Positions[slices.Index(scan.IDs, column)], Min: bound, Max: bound}
		switch {
		case e.Name == "=":
		case (e.Name[0] == '<') != flipped:
			r.Min = types.NullValue(bound.Type)
		default:
			r.Max = types.NullValue(bound.Type)
		}
		ranges = append(ranges, r)
	}
	return ranges
}
