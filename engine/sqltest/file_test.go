package sqltest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// section is a part of a test file: a heading's first word and the others, and the lines below.
type section struct {
	kind  string
	words []string
	// text has no blank lines at its end.
	text string
	raw  *txtar.File
}

// testCase is a query with the files above it and the sections below it.
type testCase struct {
	name, sql string
	files     map[string][]byte
	sections  []section
}

func sectionOf(raw *txtar.File) section {
	words := strings.Fields(raw.Name)
	text := strings.TrimRight(string(raw.Data), "\n")
	if text != "" {
		text += "\n"
	}
	return section{kind: words[0], words: words[1:], text: text, raw: raw}
}

func parse(archive *txtar.Archive, files map[string][]byte) (cases []*testCase, err error) {
	for i := range archive.Files {
		switch s := sectionOf(&archive.Files[i]); {
		case s.kind == "file":
			files = maps.Clone(files)
			files[s.name()], err = s.content()
			if err != nil {
				return nil, err
			}
			if strings.HasSuffix(s.name(), ".gz") {
				files[s.name()] = compress(files[s.name()])
			}
		case s.kind == "query":
			cases = append(cases, &testCase{name: strings.Join(s.words, " "), sql: s.text, files: files})
		case len(cases) == 0:
			return nil, fmt.Errorf("%q comes before any query", s.raw.Name)
		default:
			last := cases[len(cases)-1]
			last.sections = append(last.sections, s)
		}
	}
	return cases, nil
}

func (s section) has(word string) bool { return len(s.words) > 0 && s.words[len(s.words)-1] == word }

func (s section) name() string { return strings.TrimSuffix(strings.Join(s.words, " "), " escaped") }

func (s section) lines() []string {
	if s.text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(s.text, "\n"), "\n")
}

// content returns the bytes that a section stands for, with its repeats and escapes expanded.
func (s section) content() (content []byte, err error) {
	for _, line := range s.lines() {
		times, repeats := 1, false
		line, repeats = strings.CutPrefix(line, "@repeat ")
		if repeats {
			var number string
			number, line, _ = strings.Cut(line, " ")
			times, err = strconv.Atoi(number)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.raw.Name, err)
			}
		}
		if s.has("escaped") {
			line, err = strconv.Unquote(`"` + strings.ReplaceAll(line, `"`, `\"`) + `"`)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", s.raw.Name, err)
			}
		} else {
			line += "\n"
		}
		for i := 1; i <= times; i++ {
			if repeats {
				content = append(content, strings.ReplaceAll(line, "$i", strconv.Itoa(i))...)
			} else {
				content = append(content, line...)
			}
		}
	}
	return content, nil
}

// rewrite puts new text in a section, above the blank lines that end it.
func (s section) rewrite(text string) {
	s.raw.Data = append([]byte(text), s.raw.Data[min(len(s.text), len(s.raw.Data)):]...)
}

func compress(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(content) // a Buffer takes everything
	w.Close()
	return out.Bytes()
}
