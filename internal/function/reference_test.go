package function_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	_ "mrsql"
	"mrsql/exec/window"
	"mrsql/internal/expr"
	"mrsql/internal/function"
	"mrsql/internal/function/aggregate"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

func topics() []function.Topic {
	all := function.Topics()
	return append(all, function.Topic{Title: "Conditionals", Functions: expr.Conditionals()})
}

func TestExamples(t *testing.T) {
	db, err := sql.Open("mrsql", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	for _, topic := range topics() {
		for _, f := range topic.Functions {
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
	for _, topic := range topics() {
		for _, f := range topic.Functions {
			for _, name := range f.AllNames() {
				if seen[name] || aggregate.Is(name) {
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

func reference() string {
	var page strings.Builder
	for _, topic := range topics() {
		fmt.Fprintf(&page, "\n## %s\n\n| call | gives | example | result |\n|---|---|---|---|\n", topic.Title)
		for _, f := range topic.Functions {
			writeRow(&page, usage(f.AllNames(), f.Args), f.Doc, code(f.Example), code(f.Result))
		}
	}
	writeDocs(&page, "Aggregates", aggregate.Docs())
	writeDocs(&page, "Window functions", window.Docs())
	return page.String()
}

func writeDocs(page *strings.Builder, title string, docs []aggregate.Doc) {
	fmt.Fprintf(page, "\n## %s\n\n| call | gives |\n|---|---|\n", title)
	for _, doc := range docs {
		writeRow(page, usage(doc.Names, doc.Params), doc.Text)
	}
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
	for i, alias := range names[1:] {
		text += map[bool]string{true: "<br>also ", false: ", "}[i == 0] + code(alias)
	}
	return text
}

func code(text string) string { return "`" + text + "`" }
