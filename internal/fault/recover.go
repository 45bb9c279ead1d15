package fault

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Recover turns a panic into a Bug in *err. It is deferred at the top of every goroutine that works
// for a query, so that a bug fails that query and not the process that serves others.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = New(Bug, "internal error at %s: %v; please report this with the query", panicSite(), cause)
	}
}

// panicSite names the innermost frame outside the runtime: enough for a report, without a trace.
func panicSite() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(frame.Function), frame.Line)
		}
	}
}
