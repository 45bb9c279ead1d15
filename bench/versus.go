package main

import "mrsql/bench/internal/answer"

// A versus is a table of mrsql's and a peer's times on the same queries, printed as it is measured.
type versus struct {
	*session
	ours, peer contender
	ratios     []float64
}

func (s *session) compareWith(peer contender, title string) *versus {
	printHeader(title, "query", "mrsql, s", peer.name+", s", "speed-up", "mrsql, MB", peer.name+", MB")
	return &versus{session: s, ours: s.mrsqlWith(), peer: peer}
}

// against prints the whole table for the queries of one data set.
func (s *session) against(peer contender, title, dir string, queries []answer.Query) error {
	return s.compareWith(peer, title).addAll(dir, queries)
}

func (v *versus) add(dir string, q answer.Query) error {
	t, err := v.race(dir, q, v.ours, v.peer)
	if err != nil {
		return err
	}
	ours, theirs := t[0], t[1]
	v.ratios = append(v.ratios, theirs.over(ours))
	printRow(q.Name, ours.seconds(), theirs.seconds(), times(theirs.over(ours)), ours.megabytes(), theirs.megabytes())
	return nil
}

// addAll closes the table with the mean.
func (v *versus) addAll(dir string, queries []answer.Query) error {
	for _, q := range queries {
		if err := v.add(dir, q); err != nil {
			return err
		}
	}
	printMean(v.ratios)
	return nil
}
