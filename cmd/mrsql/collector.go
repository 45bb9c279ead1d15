package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// codeBytes is the resident part of the executable, which Go's memory limit does not count.
	codeBytes = 16 << 20
	// mostGarbage is how far a small heap may grow between collections. Go's own 4 MB makes a query
	// collect over and over while it sets up; far more costs page faults instead.
	mostGarbage = 24 << 20
	// leastHeap is the heap that Go scales by the GC percentage when less is live.
	leastHeap = 4 << 20
)

// tuneCollector keeps the process within its budget, and lets it collect seldom while it is far below.
// GOMEMLIMIT and GOGC still have the last word.
func tuneCollector(budget int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(budget - codeBytes)
	}
	if os.Getenv("GOGC") == "" {
		pace(uint64(min(mostGarbage, budget/4)))
	}
}

// pace lets the heap double or grow by the given bytes, whichever is more, now and after each collection.
func pace(garbage uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*garbage/max(leastHeap, live[0].Value.Uint64()))))
	runtime.AddCleanup(new(*byte), pace, garbage)
}
