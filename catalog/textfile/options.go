package textfile

import (
	"cmp"
	"strconv"
	"strings"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
)

// LongestLine is the most that max_line_size may be.
const LongestLine = 1 << 30

// Options are those of any file of text.
type Options struct {
	// Compression is what the files must have, or "" for whatever their first bytes say.
	Compression string
	Encoding    string
	SkipFooter  int
	MaxLineSize int64
}

// Setters returns those of the options, for a format to add its own to.
func (o *Options) Setters() source.Setters {
	return source.Setters{
		"compression":   o.setCompression,
		"encoding":      o.setEncoding,
		"skip_footer":   source.SetCount(&o.SkipFooter),
		"max_line_size": o.setMaxLineSize,
	}
}

const uncompressed = "none"

func (o *Options) setCompression(option source.Option) error {
	name, err := option.Text()
	if err != nil {
		return err
	}
	name = strings.ToLower(name)
	switch name {
	case "auto", "auto_detect", "infer":
		o.Compression = ""
	case uncompressed, "uncompressed", "":
		o.Compression = uncompressed
	case text.Gzip, text.Zstd, text.Bzip2, text.Xz:
		o.Compression = name
	default:
		return option.Wrong("is auto, none, gzip, zstd, bzip2 or xz")
	}
	return nil
}

func (o *Options) checkCompression(file text.Source) error {
	found := cmp.Or(file.Compression, uncompressed)
	if o.Compression == "" || o.Compression == found {
		return nil
	}
	return fault.New(fault.Data, "the compression of %s is %s, not %s; leave out the option compression", file.Name, found, o.Compression)
}

func (o *Options) setEncoding(option source.Option) error {
	encoding, err := option.Text()
	if err != nil {
		return err
	}
	o.Encoding = encoding
	return text.CheckEncoding(encoding)
}

func (o *Options) setMaxLineSize(option source.Option) error {
	value, err := option.Text()
	if err != nil {
		return err
	}
	size, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		size, err = memory.ParseSize(value)
	}
	if err != nil || size <= 0 || size > LongestLine {
		return option.Wrong("is a number of bytes or a size such as '256MB', up to 1GB")
	}
	o.MaxLineSize = size
	return nil
}

// Arguments returns the options that were given.
func (o *Options) Arguments() source.Arguments {
	var a source.Arguments
	a.AddText("compression", o.Compression)
	a.AddText("encoding", o.Encoding)
	a.AddIf(o.SkipFooter > 0, "skip_footer", strconv.Itoa(o.SkipFooter))
	a.AddIf(o.MaxLineSize > 0, "max_line_size", strconv.FormatInt(o.MaxLineSize, 10))
	return a
}
