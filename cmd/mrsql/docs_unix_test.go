//go:build unix

package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mrsql/internal/needs"
)

var update = flag.Bool("update", false, "rewrite the output of the docs' examples")

// An example is a block of sh, python or js that is followed by a block of text, which is its output.
var example = regexp.MustCompile("```(sh|python|js)\n((?:[^`]|`[^`])*)```\n\n```text\n([^`]*)```")

// varying matches what differs from run to run, or from machine to machine.
var varying = regexp.MustCompile(`"elapsed_ms":[\d.]+|"peak_memory_bytes":\d+|broadcast limit of \S+`)

// javaChatter matches what Hadoop's shell says of its JVM and its logging.
var javaChatter = regexp.MustCompile(`(?m)^(Picked up JAVA_TOOL_OPTIONS|log4j:WARN).*\n`)

// TestDocs runs the examples of each page in order, in a folder that holds testdata, beside a server on it.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	_, url := serve(t)
	for _, path := range append(pages, "../../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			runExamples(t, path, strings.NewReplacer("http://127.0.0.1:8080", url), false)
		})
	}
}

// runExamples runs a page's examples, with addresses replaced. Those that use Hadoop's shell run only withHDFS.
func runExamples(t *testing.T, path string, addresses *strings.Replacer, withHDFS bool) {
	page, err := os.ReadFile(path)
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../../testdata")))
	rewritten := example.ReplaceAllStringFunc(string(page), func(blocks string) string {
		parts := example.FindStringSubmatch(blocks)
		language, code, want := parts[1], parts[2], parts[3]
		if strings.Contains(code, "hdfs dfs ") && !withHDFS {
			return blocks
		}
		if strings.Contains(code, "import mrsql\n") {
			return blocks // python/python_test.go runs it, on the installed wheel
		}
		t.Run(language, func(t *testing.T) {
			cmd := interpreter(t, language, addresses.Replace(code))
			cmd.Dir = dir
			got, _ := cmd.CombinedOutput() // an example may show an error
			got = javaChatter.ReplaceAll(got, nil)
			if varying.ReplaceAllString(string(got), "") == varying.ReplaceAllString(want, "") {
				return
			} else if !*update {
				t.Errorf("%s\ngave\n%s\nwant\n%s", code, got, want)
			}
			blocks = strings.TrimSuffix(blocks, want+"```") + string(got) + "```"
		})
		return blocks
	})
	if *update {
		must(t, os.WriteFile(path, []byte(rewritten), 0o666))
	}
}

func interpreter(t *testing.T, language, code string) *exec.Cmd {
	switch {
	case language == "python":
		return exec.Command(needs.Program(t, "python3", "-c", "import pandas, pyarrow"), "-c", code)
	case language == "js":
		return exec.Command(needs.Program(t, "node", "--eval", "fetch"), "--input-type=module", "--eval", code)
	case strings.Contains(code, "curl "):
		needs.Program(t, "curl")
	}
	return exec.Command("sh", "-c", code)
}
