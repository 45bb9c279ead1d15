package bind

import "strings"

// equivalents says what to write for the common functions of other engines, whose nearest name here would mislead.
var equivalents = func() map[string]string {
	byName := map[string]string{}
	for names, advice := range map[string]string{
		"to_char date_format format_date": "strftime(x, '%Y-%m-%d') for a date, or format('{:,.2f}', x) for a number",
		"to_date str_to_date parse_date":  "x::DATE, or strptime(x, '%d/%m/%Y')::DATE",
		"to_number convert":               "CAST(x AS type)",
		"safe_cast try_convert":           "TRY_CAST(x AS type), or try_strptime",
		"unix_timestamp":                  "epoch(x)",
		"getdate sysdate":                 "now()",
		"curdate":                         "current_date",
		"dateadd timestampadd add_months": "x + INTERVAL 3 MONTH",
		"timestampdiff months_between":    "date_sub('month', start, end) for whole units, or date_diff for boundaries",
		"charindex locate":                "strpos(text, part)",
		"substring_index":                 "split_part(text, separator, n) for one field",
		"regexp_substr":                   "regexp_extract(text, pattern)",
		"regexp_split_to_table":           "unnest(regexp_split_to_array(text, pattern))",
		"size cardinality":                "len(list)",
		"collect_list":                    "list(x)",
		"collect_set":                     "list(DISTINCT x)",
		"sort_array":                      "list_sort(list)",
		"posexplode":                      "FROM t, unnest(list) WITH ORDINALITY AS u(x, n)",
		"percentile percentile_approx":    "quantile_cont(x, 0.5)",
		"epoch_ns":                        "epoch_us(x) * 1000, as times are kept to the microsecond",
		"approx_top_k":                    "count(*) with GROUP BY",
		"weighted_avg wavg":               "sum(x * weight) / sum(weight)",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = advice
		}
	}
	return byName
}()
