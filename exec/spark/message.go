package spark

import (
	"mrsql/catalog/source"
	"mrsql/exec/write"
	"mrsql/internal/fault"
	"mrsql/internal/storage"
	"mrsql/internal/storage/web"
	"mrsql/plan/stage"
)

// order is what all tasks of a job are told.
type order struct {
	// Commit is that of the launcher's binary, if it is known. The executors' must be the same.
	Commit            string
	Storage           storage.Config
	Web               web.Access
	Memory, SplitSize int64
	// Plan is encoded, and has one stage. With Relay, the tasks route their input in place of running it.
	Plan  []byte
	Relay bool
	// Exchanges tells which exchange each dataset that they read belongs to.
	Exchanges map[int]stage.ExchangeID
	Dataset   int
	Route     route
	// Folder, if set, takes the rows in place of the route.
	Folder *write.Share
}

// assignment is what one task is told.
type assignment struct {
	Number int
	Shard  source.Shard
	// Unsettled, if set, are the shards of a file for the task to make sure, which is all that it does.
	Unsettled []source.Shard
	// Rows and Bytes are the size of its share of each exchange.
	Rows, Bytes map[stage.ExchangeID]int64
}

// report is what a task tells the launcher. A fault is reported too, rather than making Spark try
// again: it would recur, and the launcher decides whether it counts.
type report struct {
	Fault *fault.Error
	Stats stage.Stats
	Peak  int64
	// Notices were given to the task's Notify, and Remarks to its Inform.
	Notices, Remarks []string
	// Rows and Bytes are what it wrote to each partition, in so many Blocks in all.
	Rows, Bytes map[int]int64
	Blocks      int
	// Samples are evenly spaced sort keys of its rows.
	Samples [][]byte
	Scanned source.ShardReport
	Settled []source.Shard
	// Files are those that it added to the order's Folder.
	Files []string
}
