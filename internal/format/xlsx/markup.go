package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"
)

const (
	markupWindow = 64 << 10
	// longestToken bounds a tag or a text. A cell's 32,767 characters take less, even if each is escaped.
	longestToken = 1 << 20
)

var errLongToken = errors.New("a tag or a text is longer than 1MB")

// markup walks XML as a stream, without the allocations of encoding/xml. It drops the prefixes of names,
// so the transitional and the strict namespaces read alike. After an error it finds no more elements.
type markup struct {
	source io.Reader
	// window holds what was read and not yet walked. It is the end of a part of room.
	window, room []byte
	consumed     int64
	ended        bool
	err          error

	// depth counts the open elements.
	depth int
	// name and attributes are those of the last start tag, until the next step. empty is set if it also ends its element.
	name, attributes []byte
	empty            bool
	// text gathers character data while gathering is set.
	text      []byte
	gathering bool
}

func (m *markup) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

// child moves to the next child of the open element at a depth, and reports false once that has ended.
func (m *markup) child(depth int) bool {
	for m.err == nil && m.depth >= depth {
		if m.step() && m.depth == depth+1 {
			return true
		}
	}
	return false
}

// childNamed moves to the next such child of the open element at a depth.
func (m *markup) childNamed(depth int, name string) bool {
	for m.child(depth) {
		if string(m.name) == name {
			return true
		}
	}
	return false
}

// appendText reads the element that has just started, and appends its character data.
func (m *markup) appendText(dst []byte) []byte {
	m.text, m.gathering = dst, true
	for depth := m.depth; m.err == nil && m.depth >= depth; {
		m.step()
		if len(m.text) > longestToken {
			m.fail(errLongToken)
		}
	}
	m.gathering = false
	return m.text
}

// finish reads to the end of the source, which is where a checksum is compared.
func (m *markup) finish() error {
	for m.err == nil && m.depth > 0 {
		m.step()
	}
	if m.err == nil && !m.ended {
		_, m.err = io.Copy(io.Discard, m.source)
	}
	return m.err
}

// step passes one tag and the text before it, and reports whether an element has started.
func (m *markup) step() bool {
	if m.empty {
		m.empty = false
		m.depth--
		return false
	}

	text, tag := m.nextTag()
	if m.err != nil {
		return false
	}
	if m.gathering {
		m.gather(text)
	}

	switch tag[0] {
	case '/':
		m.depth--
	case '?':
	case '!':
		data, isData := bytes.CutPrefix(tag, []byte("![CDATA["))
		if isData && m.gathering {
			m.text = append(m.text, bytes.TrimSuffix(data, []byte("]]"))...)
		}
	default:
		m.start(tag)
		return true
	}
	return false
}

func (m *markup) start(tag []byte) {
	m.depth++
	m.empty = tag[len(tag)-1] == '/'
	if m.empty {
		tag = tag[:len(tag)-1]
	}

	from, end := 0, 0
	for ; end < len(tag) && tag[end] > ' '; end++ {
		if tag[end] == ':' {
			from = end + 1
		}
	}
	m.name, m.attributes = tag[from:end], tag[end:]
}

// nextTag returns what is between the next angle brackets, which is not empty, and the text before them.
func (m *markup) nextTag() (text, tag []byte) {
	for m.err == nil {
		open := 0
		if len(m.window) == 0 || m.window[0] != '<' {
			open = bytes.IndexByte(m.window, '<')
		}
		if open >= 0 {
			rest := m.window[open+1:]
			if end := tagEnd(rest); end > 0 {
				text, m.window = m.window[:open], rest[end+1:]
				return text, rest[:end]
			}
		}
		m.fill()
	}
	return nil, nil
}

// tagEnd returns the offset of the bracket that closes a tag, or -1.
func tagEnd(tag []byte) int {
	if len(tag) > 0 && tag[0] == '!' {
		return sectionEnd(tag)
	}
	var quote byte
	for i, c := range tag {
		switch {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '>':
			return i
		case c == '"' || c == '\'':
			quote = c
		}
	}
	return -1
}

// sectionEnd is tagEnd for a comment or a CDATA section.
func sectionEnd(tag []byte) int {
	closer := "]]>"
	if bytes.HasPrefix(tag, []byte("!--")) {
		closer = "-->"
	}
	at := bytes.Index(tag, []byte(closer))
	if at < 0 {
		return -1
	}
	return at + len(closer) - 1
}

func (m *markup) fill() {
	switch {
	case m.ended:
		m.fail(errors.New("its XML ends too early"))
		return
	case len(m.window) >= longestToken:
		m.fail(errLongToken)
		return
	case 2*len(m.window) >= len(m.room):
		m.room = make([]byte, max(markupWindow, 2*len(m.room)))
	}

	kept := copy(m.room, m.window)
	n, err := m.source.Read(m.room[kept:])
	m.window = m.room[:kept+n]
	m.consumed += int64(n)
	m.ended = errors.Is(err, io.EOF)
	if !m.ended {
		m.fail(err)
	}
}

// nextAttribute takes the next attribute of the last start tag, as it is written. After the last, name is nil.
func (m *markup) nextAttribute() (name, value []byte) {
	rest := m.attributes
	for i, from, end := 0, 0, 0; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '"' || c == '\'':
			length := bytes.IndexByte(rest[i+1:], c)
			if length < 0 {
				return nil, nil
			}
			m.attributes = rest[i+length+2:]
			return rest[from:end], rest[i+1 : i+1+length]
		case c > ' ' && c != '=' && c != ':':
			if end != i {
				from = i
			}
			end = i + 1
		}
	}
	return nil, nil
}

// allAttributes takes those of the last start tag, decoded.
func (m *markup) allAttributes() map[string]string {
	all := map[string]string{}
	for name, value := m.nextAttribute(); name != nil; name, value = m.nextAttribute() {
		m.text = nil
		m.gather(value)
		all[string(name)] = string(m.text)
	}
	return all
}

// gather appends character data to the text, with its references resolved and its line ends as XML defines them.
func (m *markup) gather(data []byte) {
	from := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '\r':
			m.text = append(m.text, data[from:i]...)
			if !bytes.HasPrefix(data[i:], []byte("\r\n")) {
				m.text = append(m.text, '\n')
			}
			from = i + 1
		case '&':
			name, _, closed := bytes.Cut(data[i+1:], []byte(";"))
			character, known := referenced(name)
			if !closed || !known {
				m.fail(fmt.Errorf("its XML has the unknown reference &%.12s", name))
				return
			}
			m.text = utf8.AppendRune(append(m.text, data[from:i]...), character)
			i += len(name) + 1
			from = i + 1
		}
	}
	m.text = append(m.text, data[from:]...)
}

var namedCharacters = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

func referenced(name []byte) (character rune, known bool) {
	digits, numbered := bytes.CutPrefix(name, []byte("#"))
	if !numbered {
		character, known = namedCharacters[string(name)]
		return character, known
	}
	base := 10
	if bytes.HasPrefix(digits, []byte("x")) {
		digits, base = digits[1:], 16
	}
	code, err := strconv.ParseInt(string(digits), base, 32)
	return rune(code), err == nil && utf8.ValidRune(rune(code))
}
