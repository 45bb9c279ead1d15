package memory

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"mrsql/internal/fault"
)

// ask queues a claim. The channel has its account once it is granted.
func ask(ctx context.Context, pool *Pool, claim Claim) chan *Account {
	granted := make(chan *Account, 1)
	go func() {
		if account, err := pool.Grant(ctx, claim); err == nil {
			granted <- account
		}
	}()
	synctest.Wait()
	return granted
}

func TestALargeClaimIsNotOvertaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(1 << 30)
		first := <-ask(t.Context(), pool, Claim{})
		large := ask(t.Context(), pool, Claim{Guarantee: pool.Capacity()})
		small := ask(t.Context(), pool, Claim{})
		first.Close()
		whole := <-large
		if whole.Limit() != pool.Capacity() || pool.Waiting() != 1 {
			t.Errorf("the limit is %d, and %d wait", whole.Limit(), pool.Waiting())
		}
		whole.Close()
		<-small
	})
}

func TestTheQueueMovesWhenOneLeavesItOrMemoryIsReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(1 << 30)
		first := <-ask(t.Context(), pool, Claim{})
		first.Reserve(pool.Capacity())
		second := ask(t.Context(), pool, Claim{})
		first.Release(pool.Capacity())
		<-second

		impatient, leave := context.WithCancel(t.Context())
		ask(impatient, pool, Claim{Guarantee: pool.Capacity()})
		behind := ask(t.Context(), pool, Claim{})
		leave()
		<-behind
	})
}

func TestVisitorsAreEvictedWhenLargeOrInTheWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(MinBudget)
		<-ask(t.Context(), pool, Claim{})
		evictions := make(chan struct{}, 3)
		claim := Claim{Evict: func() { evictions <- struct{}{} }}

		large := <-ask(t.Context(), pool, claim)
		large.Reserve(visitBytes + 1)
		<-evictions
		if large.TryReserve(1) {
			t.Error("an evicted visitor grows")
		}
		large.Close()

		slow := <-ask(t.Context(), pool, claim)
		time.Sleep(2 * visitTime)
		if len(evictions) > 0 {
			t.Error("a visitor was evicted for nobody")
		}
		next := ask(t.Context(), pool, claim)
		<-evictions
		slow.Close()

		settled := <-next
		settled.Settle()
		settled.Reserve(visitBytes + 1)
		if len(evictions) > 0 {
			t.Error("a settled visitor was evicted")
		}
		settled.Close()
	})
}

func TestOnlyACrowdedQueryClaimsMore(t *testing.T) {
	pool := NewPool(1 << 30)
	refusal := fault.New(fault.Resource, "a row is %w", ErrOverBudget)
	account, _ := pool.Admit(t.Context())
	account.TryReserve(pool.Capacity() / 2)
	if _, again := account.NextClaim(refusal); again {
		t.Error("a query that had the whole pool starts again")
	}

	account.Settle()
	for range 3 {
		_, _ = pool.Admit(t.Context())
	}
	if account.Limit() <= account.Used() {
		t.Error("newcomers took what a settled query holds")
	}
	if claim, again := account.NextClaim(refusal); !again || claim.Guarantee <= account.Used() {
		t.Errorf("a crowded query claims %d, %v", claim.Guarantee, again)
	}
	if _, again := account.NextClaim(fault.New(fault.Resource, "the disk is full: lower --memory")); again {
		t.Error("memory is claimed for a full disk")
	}
}
