package sqlgen

// In a template, a kind's letter in braces is an expression of that kind. Also:
//
//	{n}  a number of any kind
//	{x}  an expression of one kind throughout: the result's, or else a random one
//	{S}  one text column throughout
//
// and the names in words.
var words = map[string][]string{
	"cmp":     {"=", "=", "<>", "<", "<=", ">", ">="},
	"not":     {"", "NOT "},
	"nulls":   {"", "", " IGNORE NULLS"},
	"small":   {"0", "1", "2", "3", "5"},
	"signed":  {"-2", "-1", "0", "1", "2", "4"},
	"pattern": {"'a%'", "'%b'", "'%a%'", "'_'", "'a_c'", "'%'", "''", "'%a%b%'", "'n_'", "'__語'", "'%start, _'"},
	"regexp":  {"'a'", "'^a.'", "'[0-9]+'", "'b$'", "'(a|b)+'"},
	"field":   {"year", "quarter", "month", "day", "dow", "doy", "week"},
	"unit":    {"year", "month", "day", "hour", "minute"},
	"order":   {"", "", " DESC", " NULLS FIRST", " DESC NULLS FIRST", " DESC NULLS LAST"},
}

// anyKind holds the templates whose result is of the kind of {x}.
var anyKind = []string{
	"CASE WHEN {b} THEN {x} ELSE {x} END", "CASE WHEN {b} THEN {x} WHEN {b} THEN {x} END",
	"CASE {i} WHEN {small} THEN {x} WHEN {i} THEN NULL ELSE {x} END",
	"coalesce({x}, {x})", "nullif({x}, {x})", "greatest({x}, {x})", "least({x}, {x}, {x})", "if({b}, {x}, {x})",
}

var scalars = map[kind][]string{
	integer: {
		"({i} + {i})", "({i} - {i})", "({i} * {i})", "({i} % {i})", "({i} // {i})", "(- {i})", "({i} + {i} * {small})",
		"abs({i})", "sign({n})::BIGINT", "length({s})", "strpos({s}, {s})", "CAST({n} AS BIGINT)", "CAST({b} AS BIGINT)",
		"TRY_CAST({S} AS BIGINT)", "extract({field} FROM {D})", "year({T})", "extract(hour FROM {T})", "({D} - {D})",
		"date_diff('{unit}', {T}, {T})",
	},
	decimal: {
		"({d} + {d})", "({d} - {i})", "({d} * {d})", "({d} * {small})", "(- {d})", "abs({d})", "round({d})", "floor({d})",
		"CAST({i} AS DECIMAL(18, 2))", "coalesce({d}, {i})",
	},
	double: {
		"({f} + {n})", "({n} - {f})", "({f} * {n})", "({n} / 4)", "abs({f})", "round({f})", "ceil({f})", "floor({f})",
		"CAST({n} AS DOUBLE)", "CASE WHEN {b} THEN {f} ELSE {n} END",
	},
	text: {
		"({s} || {s})", "concat({s}, {i})", "concat_ws('-', {s}, {s})", "upper({s})", "lower({s})", "trim({s})", "ltrim({s})",
		"substr({s}, {signed}, {small})", "substring({s} FROM {small})", "left({s}, {signed})", "right({s}, {signed})",
		"replace({s}, {s}, {s})", "reverse({s})", "lpad({s}, {small}, '*')", "repeat({s}, {small})", "split_part({s}, ' ', {small})",
		"regexp_replace({s}, {regexp}, '#')", "regexp_extract({s}, {regexp})", "md5({s})",
		"CAST({i} AS VARCHAR)", "CAST({D} AS VARCHAR)", "{b}::VARCHAR", "strftime({T}, '%d/%m/%Y %H:%M')",
	},
	date: {"({D} + {small})", "({D} - {small})", "CAST({T} AS DATE)", "last_day({D})", "CAST(date_trunc('month', {D}) AS DATE)"},
	timestamp: {
		"({T} + INTERVAL {small} {unit})", "({D} - INTERVAL '{small}' {unit})", "date_trunc('{unit}', {T})", "CAST({D} AS TIMESTAMP)",
	},
	boolean: {
		"({x} {cmp} {x})", "({x} {cmp} {x})", "({n} {cmp} {n})", "({n} {cmp} {n})", "({D} {cmp} {T})",
		"({b} AND {b})", "({b} OR {b})", "({b} OR {b})", "({b} OR {b} AND {b})", "(NOT {b})", "({b} IS {not}TRUE)",
		"({x} IS {not}NULL)", "({x} IS {not}DISTINCT FROM {x})", "({x} {not}BETWEEN {x} AND {x})",
		"({x} {not}IN ({x}, {x}, {x}))", "({n} {not}IN ({small}, {signed}, 2.5))", "({i} {not}IN ({small}, NULL))",
		"({s} {not}LIKE {pattern})", "({s} {not}ILIKE {pattern})", "starts_with({s}, {s})", "contains({s}, {s})",
		"regexp_matches({s}, {regexp})",
	},
}

// roundedScalars and roundedAggregates give values that nothing may compare or add up.
var roundedScalars = []string{
	"({n} / {n})", "sqrt(abs({n}))", "ln(abs({n}) + 1)", "power({n}, 2)", "round({d}, 1)", "round({f}, 1)",
	"CAST({n} AS DECIMAL(18, 1))", "({d} * 1.1)",
}

var roundedAggregates = []string{
	"avg({n})", "avg({n})", "avg(DISTINCT {i})", "stddev_samp({n})", "stddev({n})", "var_pop({n})", "covar_pop({n}, {n})",
	"quantile_cont({f}, 0.3)",
}

// windowAggregates serve with OVER and without it, and plainAggregates only without.
var windowAggregates = map[kind][]string{
	integer: {"count(*)", "count({x})", "sum({i})", "sum({i})", "count(DISTINCT {x})", "bit_xor({i})", "quantile_disc({i}, 0.75)"},
	decimal: {"sum({d})"},
	double:  {"sum({f})", "sum({f})", "median({i})", "median({f})"},
	boolean: {"bool_and({b})", "bool_or({b})"},
}

var plainAggregates = map[kind][]string{
	integer: {"sum(DISTINCT {i})", "count(DISTINCT {x})"},
	text:    {"string_agg({S}, ',' ORDER BY {S} || ''{order})", "string_agg(DISTINCT lower({S}), '' ORDER BY lower({S}))"},
}
