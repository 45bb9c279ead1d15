package function

import (
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/vector"
)

// SpellOrder returns an order as create_sort_key and list_sort take it.
func SpellOrder(order vector.Order) string {
	direction, nulls := "asc", " nulls last"
	if order.Descending {
		direction = "desc"
	}
	if order.NullsFirst {
		nulls = " nulls first"
	}
	return direction + nulls
}

// order reads an argument such as 'desc nulls first'.
func (c call) order(arg int) (vector.Order, error) {
	text, err := c.setting(arg, "order")
	direction, nullsFirst := strings.CutSuffix(strings.TrimSuffix(text, " nulls last"), " nulls first")
	if err == nil && direction != "" && direction != "asc" && direction != "desc" {
		err = fault.New(fault.Query, "unknown order %s; write 'asc' or 'desc', then perhaps 'nulls first' or 'nulls last'",
			quote(text))
	}
	return vector.Order{Descending: direction == "desc", NullsFirst: nullsFirst}, err
}
