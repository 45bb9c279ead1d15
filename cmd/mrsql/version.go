package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version names the commit that the binary was built from, where the build recorded it.
func version() string {
	commit, modified := "unknown", ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = setting.Value
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				modified = " with changes"
			}
		}
	}
	return fmt.Sprintf("0.1 (commit %.12s%s, %s %s/%s)", commit, modified, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
