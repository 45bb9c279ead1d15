package function_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	_ "mrsql"
	"mrsql/internal/function"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

func TestExamples(t *testing.T) {
	db, err := sql.Open("mrsql", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, topic := range function.Topics() {
		for _, f := range topic.Functions {
			if !needsExample(f) {
				continue
			}
			var got string
			err := db.QueryRow("select coalesce((" + f.Example + ")::text, 'NULL')").Scan(&got)
			if err != nil || got != f.Result {
				t.Errorf("%s is %s, %v; want %s", f.Example, got, err, f.Result)
			}
		}
	}
}

func TestNamesAreDeclaredOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, topic := range function.Topics() {
		for _, f := range topic.Functions {
			for _, name := range f.AllNames() {
				if seen[name] {
					t.Errorf("%q is declared twice", name)
				}
				seen[name] = true
			}
		}
	}
}

// TestReference keeps the hand-written start of the page, and compares the rest with the declarations.
func TestReference(t *testing.T) {
	const path, marker = "../../docs/functions.md", "<!-- Generated from here on: go test ./internal/function -update -->\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	start, old, _ := strings.Cut(string(page), marker)
	switch generated := reference(); {
	case *update:
		if err := os.WriteFile(path, []byte(start+marker+generated), 0o644); err != nil {
			t.Fatal(err)
		}
	case old != generated:
		t.Error("docs/functions.md is out of date; run go test ./internal/function -update")
	}
}

func needsExample(f function.Function) bool {
	return slices.Contains([]function.Class{function.Scalar, function.Macro, function.HigherOrder, function.Variable}, f.Class)
}

func reference() string {
	var page strings.Builder
	for _, topic := range function.Topics() {
		fmt.Fprintf(&page, "\n## %s\n\n", topic.Title)
		hasExamples := slices.ContainsFunc(topic.Functions, needsExample)
		if hasExamples {
			page.WriteString("| call | gives | example | result |\n|---|---|---|---|\n")
		} else {
			page.WriteString("| call | gives |\n|---|---|\n")
		}
		for _, f := range topic.Functions {
			cells := []string{usage(f.AllNames(), f.Args), f.Doc}
			if hasExamples {
				cells = append(cells, code(f.Example), code(f.Result))
			}
			writeRow(&page, cells...)
		}
	}
	return page.String()
}

func writeRow(page *strings.Builder, cells ...string) {
	for _, cell := range cells {
		page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	page.WriteString("|\n")
}

func usage(names []string, args string) string {
	text := code(names[0] + "(" + args + ")")
	if function.IsOperator(names[0]) {
		text = code(args)
	}
	separator := "<br>also "
	for _, alias := range names[1:] {
		text += separator + code(alias)
		separator = ", "
	}
	return text
}

func code(text string) string { return "`" + text + "`" }
