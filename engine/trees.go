package engine

import (
	"mrsql/internal/memory"
	"mrsql/sql/token"
)

// treeCharge is what a statement's account holds for its syntax tree, bound tree and plan.
type treeCharge struct {
	account *memory.Account
	// most is the whole pool and not a share, so that whether a statement is refused does not depend on what else runs.
	bytes, most int64
}

func (t *treeCharge) set(total int64) {
	t.account.Reserve(total - t.bytes)
	t.bytes = total
}

// growTo charges for a bound tree, which views, stars and WITH can make far larger than the text shows.
func (t *treeCharge) growTo(total int64) error {
	if total > t.most {
		return token.TooLong(t.most)
	}
	t.set(max(total, t.bytes))
	return nil
}

// planned gives back what is charged beyond half of the query's share. The planner's copies are garbage by
// now, and operators that were left nothing would spill page by page.
func (t *treeCharge) planned() {
	t.set(min(t.bytes, t.account.Limit()/2))
}
