package expr

import (
	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
)

const (
	// A program's room is at least what a few columns need for whole batches. Past mostRoom, longer pieces gain nothing.
	leastRoom, mostRoom = 256 << 10, 16 << 20
	// spareRoom is the room of a program that has no Budget.
	spareRoom = 4 << 20
)

// Budget is the memory of one goroutine's programs and filters, whose buffers it counts against a query's account.
type Budget struct {
	account *memory.Account
	// room is what each program may hold for several rows. One row may take more: value for each value, and twice that in all.
	room, value int
	reserved    int64
}

// NewBudget returns a budget that gives each program about room bytes.
func NewBudget(account *memory.Account, room int64) *Budget {
	return &Budget{
		account: account,
		room:    int(min(max(room, leastRoom), mostRoom)),
		value:   int(min(account.LargestValue(), vector.MaxText)),
	}
}

// Close gives back what the programs have reserved.
func (b *Budget) Close() { b.reserve(-b.reserved) }

func (b *Budget) reserve(bytes int64) {
	if b.account != nil && bytes != 0 {
		b.reserved += bytes
		b.account.Reserve(bytes)
	}
}

func (b *Budget) refusal() error {
	if b.value == vector.MaxText {
		return fault.New(fault.Resource, "the result is too long: an expression may make at most 1 GB of text at once")
	}
	return fault.New(fault.Resource, "the result is too long: an expression needs over %s at once, %w",
		memory.FormatSize(int64(b.value)), memory.ErrOverBudget)
}
