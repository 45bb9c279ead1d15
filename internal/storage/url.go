package storage

import (
	"path"
	"regexp"
	"strings"

	"mrsql/internal/fault"
)

// hiddenQuery is how the name of a URL with a query ends, and webArchive matches such a name up to the inside of an archive.
var (
	hiddenQuery = regexp.MustCompile(`\?` + fault.Hidden + `\d*$`)
	webArchive  = regexp.MustCompile(`(?i)^[^?]*?://[^/?]*/[^?]*?\.zip(\?` + fault.Hidden + `\d*)?/`)
)

// IsWeb reports whether a name is an http:// or https:// URL.
func IsWeb(name string) bool {
	scheme := Scheme(name)
	return scheme == "http" || scheme == "https"
}

// WithoutQuery returns a name without the mark that stands for a URL's query, so that it ends in its extension.
func WithoutQuery(name string) string {
	if !strings.Contains(name, fault.Hidden) || !IsWeb(name) {
		return name
	}
	return hiddenQuery.ReplaceAllString(name, "")
}

// Ext returns the extension of a name, with its dot.
func Ext(name string) string { return path.Ext(WithoutQuery(name)) }

// SplitWebArchive splits a URL that leads into an archive at the slash after that. inside is "" for any other URL.
func SplitWebArchive(url string) (archive, inside string) {
	end := len(webArchive.FindString(url)) - 1
	if end < 0 {
		return url, ""
	}
	return url[:end], url[end:]
}

// ErrWebWrite returns the error for writing to a URL.
func ErrWebWrite(url string) error {
	return fault.New(fault.Query, "cannot write '%s': %s:// URLs can only be read; write a file, and upload that", url, Scheme(url))
}
