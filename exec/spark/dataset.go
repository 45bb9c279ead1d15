package spark

// dataset is the output of a job.
type dataset struct {
	id, partitions int
	// reports has one for each task that ran, and an empty one for the others.
	reports []*report
	// rows and bytes are indexed by partition.
	rows, bytes []int64
}

func newDataset(id, partitions, tasks int) *dataset {
	d := &dataset{
		id:         id,
		partitions: partitions,
		reports:    make([]*report, tasks),
		rows:       make([]int64, partitions),
		bytes:      make([]int64, partitions),
	}
	for i := range d.reports {
		d.reports[i] = &report{}
	}
	return d
}

// add takes in the report of a task that ran.
func (d *dataset) add(task int, r *report) {
	d.reports[task], r.Stats.Tasks = r, 1
	for p, rows := range r.Rows {
		d.rows[p] += rows
		d.bytes[p] += r.Bytes[p]
	}
}

func (d *dataset) size() (rows, bytes int64) {
	for p := range d.partitions {
		rows, bytes = rows+d.rows[p], bytes+d.bytes[p]
	}
	return rows, bytes
}

func (d *dataset) empty() bool {
	rows, _ := d.size()
	return rows == 0
}

// exchange is the datasets of a stage.Exchange, in the order of their writers.
type exchange []*dataset

func (x exchange) size() (rows, bytes int64) {
	for _, d := range x {
		r, b := d.size()
		rows, bytes = rows+r, bytes+b
	}
	return rows, bytes
}

func (x exchange) rows() int64 {
	rows, _ := x.size()
	return rows
}
