package shuffle

import (
	"bytes"

	"mrsql/internal/vector"
)

// merge reads sorted streams as one, through a tree of losers: the next record costs one comparison
// for each level.
type merge struct {
	layout  *Layout
	cursors []cursor
	// losers[0] is the cursor with the least key; losers[n] lost the match at node n, whose children
	// are 2n and 2n+1. Cursor i is the leaf len(cursors)+i.
	losers  []int
	records []Record
}

type cursor struct {
	stream Stream
	// inMemory is set if records stay valid when the stream moves on.
	inMemory bool
	records  []Record
	prefixes []uint64
	at       int
	// prefix is the start of the key at the cursor; all ones once the stream has ended.
	prefix uint64
}

func (s *Shuffle) merge(runs []*run, keys Range, slice Slice) Stream {
	if len(runs) == 0 {
		return &chain{}
	}
	m := &merge{layout: s.layout, cursors: make([]cursor, len(runs))}
	for i, r := range runs {
		m.cursors[i] = cursor{stream: s.open(r, keys, slice), inMemory: r.file == nil}
	}
	return m
}

func (m *merge) fill(c *cursor) (err error) {
	c.at, c.prefix = 0, ^uint64(0)
	c.records, err = c.stream.Next()
	c.prefixes = vector.Resize(c.prefixes, len(c.records))
	for i, r := range c.records {
		c.prefixes[i] = wordAt(m.layout.key(r), 0)
	}
	if len(c.records) > 0 {
		c.prefix = c.prefixes[0]
	}
	return err
}

func (m *merge) less(i, j int) bool {
	a, b := &m.cursors[i], &m.cursors[j]
	if a.prefix != b.prefix {
		return a.prefix < b.prefix
	}
	if len(a.records) == 0 || len(b.records) == 0 {
		return len(a.records) > 0
	}
	return bytes.Compare(m.layout.key(a.records[a.at]), m.layout.key(b.records[b.at])) < 0
}

// play fills in the tree below a node, and returns the winner there.
func (m *merge) play(node int) int {
	if node >= len(m.cursors) {
		return node - len(m.cursors)
	}
	winner, loser := m.play(2*node), m.play(2*node+1)
	if m.less(loser, winner) {
		winner, loser = loser, winner
	}
	m.losers[node] = loser
	return winner
}

// replay finds the new winner after the last one has moved on.
func (m *merge) replay() {
	winner := m.losers[0]
	for node := (len(m.cursors) + winner) / 2; node > 0; node /= 2 {
		if other := m.losers[node]; m.less(other, winner) {
			m.losers[node], winner = winner, other
		}
	}
	m.losers[0] = winner
}

func (m *merge) start() error {
	for i := range m.cursors {
		if err := m.fill(&m.cursors[i]); err != nil {
			return err
		}
	}
	m.losers = make([]int, len(m.cursors))
	m.losers[0] = m.play(1)
	return nil
}

func (m *merge) Next() ([]Record, error) {
	if m.losers == nil {
		if err := m.start(); err != nil {
			return nil, err
		}
	}
	m.records = m.records[:0]
	for size := 0; len(m.records) < vector.BatchRows && size < batchBytes; {
		c := &m.cursors[m.losers[0]]
		if len(c.records) == 0 {
			break
		}
		if c.at < len(c.records) {
			r := c.records[c.at]
			m.records, size = append(m.records, r), size+len(r)
			c.at++
			if c.at == len(c.records) {
				continue
			}
			c.prefix = c.prefixes[c.at]
		} else {
			if !c.inMemory && len(m.records) > 0 {
				break // the next block would overwrite records of this batch
			}
			if err := m.fill(c); err != nil {
				return nil, err
			}
		}
		m.replay()
	}
	return m.records, nil
}

func (m *merge) Close() {
	for i := range m.cursors {
		m.cursors[i].stream.Close()
	}
}
