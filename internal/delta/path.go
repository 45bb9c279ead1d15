package delta

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// LogFolder is the folder, in a table's own, that holds its log.
const LogFolder = "_delta_log"

// CommitName returns the name of the file that commits a version of the table in a folder.
func CommitName(folder string, version int64) string {
	return logName(folder, fmt.Sprintf("%020d.json", version))
}

func logName(folder, name string) string { return storage.Join(storage.Join(folder, LogFolder), name) }

// absoluteURI matches a URI's scheme, host and path. Hadoop writes file:/path, without a host.
var absoluteURI = regexp.MustCompile(`(?s)^([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?(/.*)$`)

// Locate returns the name in storage of a file that the log names. It may lie outside the table's folder.
func (s *Snapshot) Locate(uri string) (string, error) { return locate(s.Folder, uri) }

func locate(folder, uri string) (string, error) {
	name, err := url.PathUnescape(uri)
	if err != nil || name == "" {
		return "", fault.New(fault.Data, "the Delta log of '%s' names a file by %q, which is not a URI", folder, uri)
	}
	switch {
	case absoluteURI.MatchString(uri):
		return storageName(name), nil
	case strings.HasPrefix(name, "/"):
		return storeOf(folder) + name, nil
	default:
		return storage.Join(folder, name), nil
	}
}

// storageName spells an absolute URI as storage does.
func storageName(uri string) string {
	parts := absoluteURI.FindStringSubmatch(uri)
	scheme, host, path := strings.ToLower(parts[1]), parts[2], parts[3]
	switch {
	case scheme == "file" && (host == "" || host == "localhost"):
		return path
	case scheme == "s3a" || scheme == "s3n":
		return "s3://" + host + path
	default:
		return scheme + "://" + host + path
	}
}

// storeOf returns a URL up to its path, and "" for a local name.
func storeOf(name string) string {
	scheme, rest, isURL := strings.Cut(name, "://")
	if !isURL {
		return ""
	}
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host
}
