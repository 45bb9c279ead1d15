// Package shortlist drops, before they are shuffled, rows that cannot be among the first few of their partitions. It
// is not part of mrsql's Go API, and may change.
//
// A row's score is a word that orders as its first sort key does, though different keys may get the same. For each
// partition a List holds the least scores that it has seen, and no rows. Whatever it is unsure of, it passes on.
package shortlist

import (
	"math"
	"slices"

	"mrsql/exec/operator"
	"mrsql/internal/memory"
	"mrsql/internal/vector"
	"mrsql/plan/stage"
)

// List is one worker's stage.Shortlist.
type List struct {
	rank int
	// isDense counts equal scores once. dropsTies is set if of rows with equal scores, the earlier comes first.
	isDense, dropsTies bool

	account    *memory.Account
	held       int64
	scorer     scorer
	partitions *partitions
	// least has rank scores for each partition, in order, and then the greatest word until it has seen so many.
	least []uint64

	// seen and dropped count the rows of the present trial.
	seen, dropped int
	rows          []int32
}

// New returns a list that holds at most about room bytes.
func New(s *stage.Shortlist, l operator.Link, account *memory.Account, room int64) *List {
	scorer := newScorer(s.OrderBy, l)
	return &List{
		rank: s.Rank, isDense: s.Function == "dense_rank", dropsTies: s.Function == "row_number" && scorer.isExact,
		account: account, scorer: scorer, partitions: newPartitions(s.PartitionBy, l, room, 8*s.Rank),
	}
}

// A list steps aside once it drops under an eighth of the rows of a trial, as when they come in the opposite order.
const (
	trialRows  = 1 << 19
	leastShare = 8
)

// Choose returns the rows of b that may be needed.
func (l *List) Choose(b *vector.Batch) ([]int32, error) {
	if l.partitions == nil {
		return vector.All(b.Len), nil
	}
	numbers, scores := l.partitions.number(b), l.scorer.score(b)
	l.grow()
	l.admit(numbers, scores)
	// Later rows of the batch may have displaced some.
	l.rows = slices.DeleteFunc(l.rows, func(row int32) bool {
		return numbers[row] != unknown && scores[row] > l.least[(int(numbers[row])+1)*l.rank-1]
	})

	l.seen += b.Len
	l.dropped += b.Len - len(l.rows)
	if l.seen >= trialRows {
		if l.dropped < l.seen/leastShare {
			l.Close()
		}
		l.seen, l.dropped = 0, 0
	}
	return l.rows, nil
}

func (l *List) grow() {
	known, wanted := len(l.least), l.partitions.count()*l.rank
	if wanted > cap(l.least) {
		l.least = append(make([]uint64, 0, 2*wanted), l.least...)
	}
	l.least = l.least[:wanted]
	for i := known; i < wanted; i++ {
		l.least[i] = math.MaxUint64
	}
	if size := l.partitions.size() + 8*int64(cap(l.least)); size != l.held {
		l.account.Reserve(size - l.held)
		l.held = size
	}
}

// admit lists the rows that do not come after the first ones so far, and notes their scores.
func (l *List) admit(numbers []int32, scores []uint64) {
	l.rows = l.rows[:0]
	for row, number := range numbers {
		if number != unknown {
			score, least := scores[row], l.least[int(number)*l.rank:][:l.rank]
			switch last := least[len(least)-1]; {
			case score < last:
				l.insert(least, score)
			case score > last, l.dropsTies && !isExtreme(score):
				continue
			}
		}
		l.rows = append(l.rows, int32(row))
	}
}

func (l *List) insert(least []uint64, score uint64) {
	at, isKnown := slices.BinarySearch(least, score)
	if isKnown && l.isDense {
		return
	}
	copy(least[at+1:], least[at:])
	least[at] = score
}

// Close gives back the list's memory. It then passes on all rows.
func (l *List) Close() {
	l.account.Release(l.held)
	l.held, l.partitions, l.least = 0, nil, nil
}
