package main

import (
	"cmp"
	"fmt"
	"runtime"

	"mrsql/internal/build"
)

// version names the commit that the binary was built from, where the build recorded it.
func version() string {
	commit, modified := build.Commit()
	changes := ""
	if modified {
		changes = " with changes"
	}
	platform := runtime.GOOS + "/" + runtime.GOARCH
	return fmt.Sprintf("%s (commit %.12s%s, %s %s)", build.Version, cmp.Or(commit, "unknown"), changes, runtime.Version(), platform)
}
