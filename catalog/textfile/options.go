package textfile

import (
	"strconv"

	"mrsql/catalog/source"
	"mrsql/internal/format/text"
	"mrsql/internal/memory"
)

// LongestLine is the most that max_line_size may be.
const LongestLine = 1 << 30

// Options are those of any file of text.
type Options struct {
	Encoding    string
	SkipFooter  int
	MaxLineSize int64
}

// Setters returns those of the options, for a format to add its own to.
func (o *Options) Setters() source.Setters {
	return source.Setters{
		"encoding":      o.setEncoding,
		"skip_footer":   source.SetCount(&o.SkipFooter),
		"max_line_size": o.setMaxLineSize,
	}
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
	a.AddText("encoding", o.Encoding)
	a.AddIf(o.SkipFooter > 0, "skip_footer", strconv.Itoa(o.SkipFooter))
	a.AddIf(o.MaxLineSize > 0, "max_line_size", strconv.FormatInt(o.MaxLineSize, 10))
	return a
}
