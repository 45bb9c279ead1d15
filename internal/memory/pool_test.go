package memory

import (
	"context"
	"errors"
	"testing"
)

func TestAdmissionWaitsForAMinimum(t *testing.T) {
	pool := NewPool(MinBudget)
	first, err := pool.Admit(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := pool.Admit(cancelled); !errors.Is(err, context.Canceled) {
		t.Fatalf("a second query got %v from a full pool", err)
	}
	go first.Close()
	if _, err := pool.Admit(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestQueriesShareThePool(t *testing.T) {
	pool := NewPool(1 << 30)
	first, _ := pool.Admit(t.Context())
	if first.Limit() != pool.Capacity() || first.TryReserve(pool.Capacity()+1) {
		t.Errorf("alone, a query's limit is %d of %d", first.Limit(), pool.Capacity())
	}
	second, _ := pool.Admit(t.Context())
	if half := pool.Capacity() / 2; !second.TryReserve(half) || second.TryReserve(1) || !first.TryReserve(half) {
		t.Error("two queries do not get half each")
	}
	first.Close()
	second.Close()
	if pool.Used() != 0 {
		t.Errorf("%d bytes are left after Close", pool.Used())
	}
}

func TestPagesAreRecycledUntilTheirRoomIsNeeded(t *testing.T) {
	pool := NewPool(MinBudget)
	account, _ := pool.Admit(t.Context())
	page := append(account.Page(1), 7)
	account.Free(page)
	again := account.Page(1)
	if len(again) != 0 || &again[:1][0] != &page[0] {
		t.Error("the page was not reused")
	}
	account.Free(again)
	account.Reserve(pool.Capacity())
	if len(pool.free) != 0 {
		t.Error("a free page is kept beyond the budget")
	}
}

func TestSizes(t *testing.T) {
	cases := map[string]int64{"64B": 64, "16kb": 16 << 10, "1.5 GB": 3 << 29, "2MiB": 2 << 20, "0B": 0, "-1KB": 0, "12": 0, "NaNB": 0}
	for text, want := range cases {
		if got, err := ParseSize(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	if got := FormatSize(3 << 19); got != "1.5MB" {
		t.Errorf("got %s", got)
	}
}
