package storage

import (
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"mrsql/internal/fault"
)

// The names that a commit uses inside its folder.
const (
	// Success is the empty file that marks a folder as complete. A commit replaces it after all else.
	Success = "_SUCCESS"
	// JournalName is the file whose appearance commits what is staged.
	JournalName = ownPrefix + "journal"
	// Staged is the folder where new partitions and files wait, under their final names.
	Staged = ownPrefix + "staged"

	ownPrefix = ".mrsql-"
)

// IsOwn reports whether a name inside a folder belongs to a write that is under way, or was cut off.
func IsOwn(name string) bool { return strings.HasPrefix(name, ownPrefix) }

// IsPartition reports whether the last part of a name has the form column=value.
func IsPartition(name string) bool {
	base := path.Base(name)
	return strings.Index(base, "=") > 0 && base[0] != '.'
}

// FreshPrefix returns a start for the names of one commit's added files. No other file has it, and it sorts
// after those of earlier commits.
func FreshPrefix() string {
	return "part-" + time.Now().UTC().Format("20060102T150405.000000") + "-" + rand.Text()[:12] + "-"
}

var freshName = regexp.MustCompile(`^part-\d{8}T\d{6}\.\d{6}-`)

func isAdded(name string) bool { return freshName.MatchString(path.Base(name)) }

// Journal is a change to a folder that is committed, but not yet all in place. Its paths are relative to the folder.
type Journal struct {
	ID string `json:"id"`
	// Whole is set if Staged takes the place of everything in the folder.
	Whole bool `json:"whole,omitempty"`
	// Replace lists the partitions that move from Staged into the folder, and Remove those that go.
	Replace []string `json:"replace,omitempty"`
	Remove  []string `json:"remove,omitempty"`
	// Add lists the files that move from Staged into the folder, or into its partitions.
	Add []string `json:"add,omitempty"`
}

// NewJournal returns the journal of a draft that has some files, and supersedes some partitions.
func NewJournal(existing Existing, files, superseded []string) Journal {
	if existing == AddFiles {
		added := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return name == Success })
		slices.Sort(added)
		return Journal{ID: rand.Text(), Add: added}
	}

	leaves := map[string]bool{}
	for _, name := range files {
		if dir := path.Dir(name); dir != "." {
			leaves[dir] = true
		}
	}
	return Journal{ID: rand.Text(), Replace: slices.Sorted(maps.Keys(leaves)), Remove: superseded}
}

// ParseJournal decodes a folder's journal. Anyone may have written it, so it can name nothing but
// partitions of that folder, and fresh files in them.
func ParseJournal(folder string, content []byte) (Journal, error) {
	var j Journal
	name := Join(folder, JournalName)
	if err := json.Unmarshal(content, &j); err != nil || j.ID == "" {
		return j, fault.New(fault.Data,
			"%s is damaged, so the folder may be half replaced; check its partitions, and remove that file", name)
	}
	for _, partition := range slices.Concat(j.Replace, j.Remove) {
		if !isPartitionPath(partition) {
			return j, fault.New(fault.Data, "%s names %q, which is no partition inside the folder; remove that file", name, partition)
		}
	}
	for _, file := range j.Add {
		dir := path.Dir(file)
		if !fs.ValidPath(file) || !isAdded(file) || dir != "." && !isPartitionPath(dir) {
			return j, fault.New(fault.Data, "%s names %q, which is no new file inside the folder; remove that file", name, file)
		}
	}
	return j, nil
}

// Staging returns the partitions and the files that are to move out of Staged.
func (j Journal) Staging() []string { return slices.Concat(j.Replace, j.Add) }

func isPartitionPath(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if !strings.Contains(part, "=") {
			return false
		}
	}
	return fs.ValidPath(name)
}

// FolderState is how far the commits to a folder have come.
type FolderState struct {
	// Version differs after any commit, and after any step of one that moves what a reader is to read.
	Version string
	// Pending is what is left to do of the folder's journal. It is zero if there is none.
	Pending Journal
}

// enclosing returns the folders whose partitions hold a name, the outermost first.
func enclosing(name string) []string {
	var folders []string
	for {
		parent, found := parentOf(name)
		if !found || !IsPartition(name) && !IsPartition(parent) && path.Base(name) != Staged {
			break
		}
		folders = append(folders, parent)
		name = parent
	}
	slices.Reverse(folders)
	return folders
}

// parentOf is path.Dir that keeps a URL's two slashes, and stops at its bucket.
func parentOf(name string) (parent string, found bool) {
	dir, base := path.Split(strings.TrimRight(name, "/"))
	switch {
	case base == "", base == ".", base == "..", strings.HasSuffix(dir, "://"):
		return "", false
	case dir == "":
		return ".", true
	case dir == "/", strings.HasSuffix(dir, ":///"):
		return dir, true
	}
	return strings.TrimRight(dir, "/"), true
}

// TableOf returns the partitioned folder that a name lies in, or else the name itself.
func TableOf(name string) string { return append(enclosing(name), name)[0] }
