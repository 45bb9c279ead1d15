package xlsx

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"mrsql/internal/format"
)

const offsetSize = 8

// stringTable holds a workbook's shared strings. It is read only as far as cells have asked, so a look at the
// first rows costs little.
type stringTable struct {
	part   string
	markup *markup
	count  int64
	// texts holds the strings end to end, and bounds the offset at which each starts and ends.
	texts, bounds pagedBytes
	room          []byte
}

func newStringTable(env format.Env) stringTable {
	return stringTable{texts: pagedBytes{env: env}, bounds: pagedBytes{env: env}}
}

func (t *stringTable) close() error { return errors.Join(t.texts.close(), t.bounds.close()) }

// appendShared appends the shared string of a number.
func (b *Book) appendShared(dst []byte, number int64) ([]byte, error) {
	t := &b.strings
	for t.count <= number {
		if err := b.readShared(); err != nil {
			return dst, err
		}
	}

	var room [2 * offsetSize]byte
	bounds, err := t.bounds.appendRange(room[:0], number*offsetSize, (number+2)*offsetSize)
	if err != nil {
		return dst, err
	}
	start, end := binary.LittleEndian.Uint64(bounds), binary.LittleEndian.Uint64(bounds[offsetSize:])
	return t.texts.appendRange(dst, int64(start), int64(end))
}

// readShared adds the next string to the table.
func (b *Book) readShared() error {
	t := &b.strings
	if t.markup == nil {
		t.markup = b.openPart(t.part)
		if err := t.addBound(); err != nil {
			return err
		}
	}
	if !t.markup.childNamed(1, "si") {
		t.markup.fail(fmt.Errorf("a cell refers to a string beyond its %d", t.count))
		return b.finishPart(t.part, t.markup)
	}

	t.room = appendRichText(t.room[:0], t.markup)
	if t.markup.err != nil {
		return b.finishPart(t.part, t.markup)
	}
	t.count++
	return errors.Join(t.texts.write(t.room), t.addBound(), b.ctx.Err())
}

func (t *stringTable) addBound() error {
	var bound [offsetSize]byte
	binary.LittleEndian.PutUint64(bound[:], uint64(t.texts.size))
	return t.bounds.write(bound[:])
}

// checkShared compares the checksum of the strings that were used.
func (b *Book) checkShared() error {
	if b.strings.markup == nil {
		return nil
	}
	return b.finishPart(b.strings.part, b.strings.markup)
}

// appendRichText reads the string item that has just started: its text or its runs, without the phonetic ones.
func appendRichText(dst []byte, m *markup) []byte {
	for depth := m.depth; m.child(depth); {
		if string(m.name) == "t" || string(m.name) == "r" && m.childNamed(depth+1, "t") {
			dst = unescapeCodes(m.appendText(dst), len(dst))
		}
	}
	return dst
}

const codeSize = len("_x000D_")

// unescapeCodes replaces, in place and from an offset on, each _xHHHH_ by the character with that UTF-16 code.
func unescapeCodes(text []byte, from int) []byte {
	if !bytes.Contains(text[from:], []byte("_x")) {
		return text
	}

	rest := slices.Clone(text[from:])
	text = text[:from]
	for len(rest) > 0 {
		character, escaped := leadingCode(rest)
		if !escaped {
			text, rest = append(text, rest[0]), rest[1:]
			continue
		}
		rest = rest[codeSize:]
		low, _ := leadingCode(rest)
		if pair := utf16.DecodeRune(character, low); pair != utf8.RuneError {
			character, rest = pair, rest[codeSize:]
		}
		text = utf8.AppendRune(text, character)
	}
	return text
}

func leadingCode(text []byte) (code rune, ok bool) {
	if len(text) < codeSize || !bytes.HasPrefix(text, []byte("_x")) || text[codeSize-1] != '_' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:codeSize-1]), 16, 16)
	return rune(unit), err == nil
}
