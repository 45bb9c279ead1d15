package text

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"mrsql/internal/fault"
)

// marked lists the encodings that a byte order mark tells, the longer marks first.
var marked = []struct {
	mark, name string
	encoding   encoding.Encoding
}{
	{Mark, "utf-8", unicode.UTF8},
	{"\xff\xfe\x00\x00", "utf-32le", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", "utf-32be", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", "utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", "utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// CheckEncoding returns an error unless name is that of an encoding.
func CheckEncoding(name string) error {
	_, err := findEncoding(name)
	return err
}

func findEncoding(name string) (encoding.Encoding, error) {
	lower := strings.ToLower(name)
	for _, m := range marked {
		if m.name == lower {
			return m.encoding, nil
		}
	}
	for _, spelled := range []string{lower, strings.NewReplacer("-", "", "_", "").Replace(lower)} {
		if e, err := htmlindex.Get(spelled); err == nil && e != encoding.Replacement {
			return e, nil
		}
		if e, err := ianaindex.IANA.Encoding(spelled); err == nil && e != nil {
			return e, nil
		}
	}
	return nil, fault.New(fault.Query, "unknown encoding %q; write one like 'utf-8', 'windows-1252', 'gbk' or 'utf-16le'", name)
}

// chooseEncoding returns the Source.Encoding of a file that starts with head.
func chooseEncoding(head []byte, named string) (string, error) {
	for _, m := range marked {
		if bytes.HasPrefix(head, []byte(m.mark)) {
			named = m.name
			break
		}
	}
	if named == "" {
		return "", nil
	}
	if e, err := findEncoding(named); err != nil || e == unicode.UTF8 {
		return "", err
	}
	return named, nil
}

func transcode(r io.Reader, name string) (io.Reader, error) {
	if name == "" {
		return r, nil
	}
	e, err := findEncoding(name)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(newBuffer(r, 0), unreplaced{e.NewDecoder()}), nil
}

// unreplaced spoils the U+FFFD that a decoder puts for bytes that mean nothing, so that the reader
// of the text refuses them, with their line, as it does invalid UTF-8.
type unreplaced struct{ transform.Transformer }

func (u unreplaced) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = u.Transformer.Transform(dst, src, atEOF)
	for rest := dst[:nDst]; ; {
		i := bytes.Index(rest, []byte("\ufffd"))
		if i < 0 {
			return nDst, nSrc, err
		}
		rest[i] = 0xff
		rest = rest[i+1:]
	}
}
