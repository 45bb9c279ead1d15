// Package collector sets the pace of Go's garbage collector for the mrsql command. It is a package of its own so
// that it starts before most others, whose tables would set off a collection before main.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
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

// garbage is how far the heap may grow, unless doubling is more.
var garbage atomic.Uint64

func init() {
	garbage.Store(mostGarbage)
	keepPace(struct{}{})
}

// Limit keeps the process within its budget. GOMEMLIMIT and GOGC still have the last word.
func Limit(budget int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(budget - codeBytes)
	}
	if budget/4 < mostGarbage {
		garbage.Store(uint64(budget / 4))
		setPace()
	}
}

// keepPace sets the pace now and after each collection.
func keepPace(struct{}) {
	setPace()
	runtime.AddCleanup(new(*byte), keepPace, struct{}{})
}

func setPace() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*garbage.Load()/max(leastHeap, live[0].Value.Uint64()))))
}
