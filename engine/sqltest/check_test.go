package sqltest

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"mrsql/internal/fault"
)

func (c *testCase) check(t *testing.T, got *outcome) {
	fails := slices.ContainsFunc(c.sections, func(s section) bool { return s.kind == "error" })
	switch {
	case got.err != nil && (!fails || fault.KindOf(got.err) == fault.Bug):
		t.Fatalf("%s\nfailed: %v", c.sql, got.err)
	case got.err == nil && fails:
		t.Fatalf("%s\ndid not fail, and printed:\n%.2000s", c.sql, &got.printed)
	}
	expectations := 0
	for _, s := range c.sections {
		if !slices.Contains([]string{"only", "with", "params", "stdin"}, s.kind) {
			expectations++
			c.expect(t, s, got)
		}
	}
	if expectations == 0 {
		t.Error("the case expects nothing")
	}
}

func (c *testCase) expect(t *testing.T, s section, got *outcome) {
	switch notices := strings.Join(got.notices, "\n"); s.kind {
	case "rows":
		checkRows(t, s, got.printed.String())
	case "error":
		checkPhrases(t, s, got.err.Error(), true)
	case "notice":
		checkPhrases(t, s, notices, true)
	case "contains":
		checkPhrases(t, s, got.printed.String(), true)
	case "lacks":
		checkPhrases(t, s, got.printed.String()+notices, false)
	case "quiet":
		if notices != "" {
			t.Errorf("unexpected notices:\n%s", notices)
		}
	case "wrote":
		want, err := s.content()
		must(t, err)
		written, err := os.ReadFile(filepath.Join(got.dir, s.name()))
		must(t, err)
		if !bytes.Equal(written, want) {
			t.Errorf("%s is\n%.2000q, want\n%.2000q", s.name(), written, want)
		}
	case "changed":
		if changed := c.changes(t, got.dir); !slices.Equal(changed, s.lines()) {
			t.Errorf("changed %q, want %q", changed, s.lines())
		}
	default:
		t.Errorf("unknown section %q", s.raw.Name)
	}
}

func checkRows(t *testing.T, s section, printed string) {
	content, err := s.content()
	must(t, err)
	want, got := string(content), printed
	if s.has("unordered") {
		want, got = sortRows(want), sortRows(got)
	}
	switch {
	case got == want:
	case *update:
		s.rewrite(spellRows(got))
	case spellRows(got) != want:
		t.Errorf("%.4000s", diff.Diff("want", []byte(want), "got", []byte(spellRows(got))))
	}
}

// spellRows marks the empty lines that a lone NULL prints as, which a section cannot end in.
func spellRows(printed string) string {
	lines := slices.Collect(strings.Lines(printed))
	for i, line := range lines {
		if line == "\n" {
			lines[i] = "<null>\n"
		}
	}
	return strings.Join(lines, "")
}

func sortRows(text string) string {
	lines := slices.Collect(strings.Lines(spellRows(text)))
	slices.Sort(lines[min(1, len(lines)):])
	return strings.Join(lines, "")
}

func checkPhrases(t *testing.T, s section, text string, wanted bool) {
	if len(s.lines()) == 0 {
		t.Errorf("%s names no words; the text is:\n%.2000s", s.kind, text)
	}
	for _, phrase := range s.lines() {
		if strings.Contains(strings.ToLower(text), strings.ToLower(phrase)) != wanted {
			t.Errorf("%s: %q, but the text is:\n%.2000s", s.kind, phrase, text)
		}
	}
}

// changes lists the files that the case added, changed or removed.
func (c *testCase) changes(t *testing.T, dir string) (names []string) {
	root := os.DirFS(dir)
	for name, before := range c.files {
		if after, err := fs.ReadFile(root, name); err != nil || !bytes.Equal(before, after) {
			names = append(names, name)
		}
	}
	must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if _, given := c.files[name]; err == nil && !given && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	slices.Sort(names)
	return names
}
