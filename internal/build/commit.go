// Package build tells what the running program was built from.
package build

import "runtime/debug"

// Version is the number of the release.
const Version = "0.1"

// Commit returns the commit, or "" if the build did not record it, and whether its files had been changed.
func Commit() (revision string, modified bool) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "", false
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			revision = setting.Value
		case "vcs.modified":
			modified = setting.Value == "true"
		}
	}
	return revision, modified
}
