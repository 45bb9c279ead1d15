package mrsql

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"mrsql/internal/memory"
)

// openSource opens a data source: a folder, and after its last ? any options, as in a URL.
func openSource(source string) (*DB, error) {
	dir, query := source, ""
	if mark := strings.LastIndexByte(source, '?'); mark >= 0 {
		dir, query = source[:mark], source[mark+1:]
	}
	given, err := url.ParseQuery(query)
	if err != nil {
		return nil, fmt.Errorf("mrsql: the data source's options: %w", err)
	}
	var options Options
	for name := range given {
		if err := options.set(name, given.Get(name)); err != nil {
			return nil, fmt.Errorf("mrsql: the data source's option %q: %w", name, err)
		}
	}
	return Open(dir, options)
}

func (o *Options) set(name, value string) (err error) {
	switch name {
	case "memory":
		o.Memory, err = memory.ParseSize(value)
	case "threads":
		o.Threads, err = strconv.Atoi(value)
	case "reducers":
		o.Reducers, err = strconv.Atoi(value)
	case "join":
		o.Join = value
	case "broadcast_limit":
		o.BroadcastLimit, err = memory.ParseSize(value)
	case "split_size":
		o.SplitSize, err = memory.ParseSize(value)
	case "sort_buffer":
		o.SortBuffer, err = memory.ParseSize(value)
	case "temp_dir":
		o.TempDir = value
	case "cache":
		o.Cache, err = strconv.ParseBool(value)
	case "cache_dir":
		o.CacheDir = value
	case "cache_size":
		o.CacheSize, err = memory.ParseSize(value)
	case "header":
		o.Header = new(bool)
		*o.Header, err = strconv.ParseBool(value)
	case "read_only":
		o.ReadOnly, err = strconv.ParseBool(value)
	case "nested":
		o.Nested, err = strconv.ParseBool(value)
	case "strict":
		o.Strict, err = strconv.ParseBool(value)
	case "confined":
		o.Confined, err = strconv.ParseBool(value)
	default:
		err = errors.New("there is none of that name")
	}
	return err
}
