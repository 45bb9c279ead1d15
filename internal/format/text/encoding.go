package text

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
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

// OutputEncoding returns the encoding in which to write. Reading takes ASCII and Latin-1 for the code page
// that extends them, as browsers do; a file that is written must keep to the one that was named.
func OutputEncoding(name string) (encoding.Encoding, error) {
	e, err := findEncoding(name)
	if _, isCodePage := e.(*charmap.Charmap); !isCodePage {
		return e, err
	}
	for _, spelled := range []string{name, strings.ReplaceAll(name, "-", ""), "us-" + name} {
		if exact, err := ianaindex.IANA.Encoding(spelled); err == nil && exact != nil {
			return exact, nil
		}
	}
	return e, nil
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

// transcode returns content as UTF-8. It closes content if it fails.
func transcode(content io.ReadCloser, name string) (io.ReadCloser, error) {
	if name == "" {
		return content, nil
	}
	e, err := findEncoding(name)
	if err != nil {
		return nil, errors.Join(err, content.Close())
	}
	decoder := unreplaced{Transformer: e.NewDecoder(), encoder: e.NewEncoder()}
	return readCloser{transform.NewReader(newBuffer(content, 0), decoder), content}, nil
}

// unreplaced spoils the U+FFFD that a decoder puts for bytes that mean nothing, so that the reader
// of the text refuses them, with their line, as it does invalid UTF-8. A U+FFFD that the file itself
// holds is known by the text's encoding back to the same bytes.
type unreplaced struct {
	transform.Transformer
	encoder *encoding.Encoder
}

func (u unreplaced) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	const replacement = "\ufffd"
	nDst, nSrc, err = u.Transformer.Transform(dst, src, atEOF)

	text, stored := dst[:nDst], src[:nSrc]
	for {
		at := bytes.Index(text, []byte(replacement))
		if at < 0 {
			return nDst, nSrc, err
		}
		end := at + len(replacement)

		encoded, failure := u.encoder.Bytes(text[:end])
		if failure == nil && bytes.HasPrefix(stored, encoded) {
			stored = stored[len(encoded):]
		} else {
			text[at], stored = 0xff, nil
		}
		text = text[end:]
	}
}
