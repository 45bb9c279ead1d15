package stage

import "time"

// Report is what happened when a plan ran.
type Report struct {
	// Plan has the stages as they ran: split at their shuffle joins, each join with the strategy that
	// it got and the reason.
	Plan *Plan
	// Stats has an entry for each of Plan's stages that ran, also those in loops, summed over rounds.
	Stats      map[*Stage]*Stats
	Elapsed    time.Duration
	PeakMemory int64
}

// AddRound adds the figures of a loop's later round to those of the first, if it ran as the same stages.
func (r *Report) AddRound(first, later []*Stage) {
	for i, s := range later {
		stats := r.Stats[s]
		delete(r.Stats, s)
		if len(first) != len(later) || stats == nil {
			continue
		}
		if total := r.Stats[first[i]]; total != nil && len(total.Rows) == len(stats.Rows) {
			total.Add(stats)
		}
	}
}

// Stats is what one stage did.
type Stats struct {
	Tasks   int
	Elapsed time.Duration
	// Rows[0] counts the rows from the source, and Rows[i+1] those from Operators[i].
	Rows []int64
	// Written counts the rows that the exchange took, after any combiner.
	Written int64
	// Bytes read from tables, written to the exchange, and written to spill files.
	Scanned, Shuffled, Spilled int64
	// Notes tell of choices made while running, such as a join filter or a hot key.
	Notes []string
}

// Add adds the figures of another run of the same stage.
func (s *Stats) Add(other *Stats) {
	s.Tasks += other.Tasks
	s.Elapsed += other.Elapsed
	for i, rows := range other.Rows {
		s.Rows[i] += rows
	}
	s.Written += other.Written
	s.Scanned += other.Scanned
	s.Shuffled += other.Shuffled
	s.Spilled += other.Spilled
}

// Label says in a word or two what the stage does, for a Progress.
func (s *Stage) Label() string {
	switch source := s.Source.(type) {
	case *Scan:
		return "scan " + source.Table.Name
	case *Reduce:
		return "aggregate"
	case *ShuffleJoin:
		return "join"
	case *Read:
		return "merge"
	default:
		return "compute"
	}
}

// Progress is how far a running plan is.
type Progress struct {
	// Stage counts from 1 to Stages, which grows when a stage is split.
	Stage, Stages int
	Label         string
	// Done of Total is in bytes or in tasks; Total is 0 if it is unknown.
	Done, Total int64
}
