package memory

import (
	"slices"
	"testing"
)

func TestLoansGiveWayToQueriesOldestFirst(t *testing.T) {
	pool := NewPool(256 << 20)
	third := pool.Capacity() / 3
	var recalled []string
	lend := func(name string) *Loan {
		loan := pool.Lend(func() { recalled = append(recalled, name) })
		if !loan.Grow(third) {
			t.Fatal("refused", name)
		}
		return loan
	}
	a := lend("a")
	lend("b")
	lend("c")
	a.Use()
	lend("d")

	account, err := pool.Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer account.Close()
	if account.Limit() != pool.Capacity() || !account.TryReserve(2*third) {
		t.Fatal("loans kept memory from a query")
	}
	if !slices.Equal(recalled, []string{"b", "c", "a"}) || pool.Lent() != third || a.Use() {
		t.Errorf("recalled %q, and %d bytes are lent", recalled, pool.Lent())
	}
	if pool.Lend(func() {}).Grow(2*third) || pool.Lent() != third {
		t.Error("a loan that cannot be had must be refused, at no cost to others")
	}
}
