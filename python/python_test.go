//go:build unix

// Package python_test builds the wheel, and tests the Python package as pip installs it.
package python_test

import (
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/needs"
)

var update = flag.Bool("update", false, "rewrite the output of the docs' examples")

// An example is a block of python that imports mrsql, followed by a block of text, which is its output.
var example = regexp.MustCompile("```python\n([^`]*import mrsql\n[^`]*)```\n\n```text\n([^`]*)```")

var platformWheel = regexp.MustCompile(`^mrsql-[\d.]+-py3-none-(linux|macosx)_\w+\.whl$`)

// An installation is the wheel, installed into a folder outside the checkout.
type installation struct {
	python, folder string
}

func TestWheel(t *testing.T) {
	python := needs.Python(t, "pandas, pip, polars, pyarrow, pytest, setuptools")
	dependOnSources(t)
	installed := install(t, python, buildWheel(t, python))

	t.Run("command", installed.testCommand)
	t.Run("pytest", installed.testPackage)
	t.Run("docs", func(t *testing.T) {
		installed.testExamples(t, "../README.md")
		installed.testExamples(t, "../docs/python.md")
	})
}

// dependOnSources lists the folders that go into the wheel. Go reuses a test's result until something changes that the test
// itself has opened, and does not see what pip and pytest read.
func dependOnSources(t *testing.T) {
	skipped := []string{"../.git", "../bench", "../bin", "../dist", "../python/build"}
	must(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if slices.Contains(skipped, path) && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	}))
}

func buildWheel(t *testing.T, python string) string {
	folder := t.TempDir()
	run(t, exec.Command(python, "-m", "pip", "wheel", "--no-build-isolation", "--no-index", "--no-deps", "--wheel-dir", folder, "."))
	wheels, err := os.ReadDir(folder)
	must(t, err)
	if len(wheels) != 1 || !platformWheel.MatchString(wheels[0].Name()) {
		t.Fatalf("built %v, want one wheel for any Python on this platform", wheels)
	}
	return filepath.Join(folder, wheels[0].Name())
}

func install(t *testing.T, python, wheel string) installation {
	folder := t.TempDir()
	run(t, exec.Command(python, "-m", "pip", "install", "--no-index", "--no-deps", "--target", folder, wheel))
	return installation{python, folder}
}

// command runs a program in dir, with nothing but the wheel's command on PATH, and so without Go.
func (i installation) command(dir, program string, arguments ...string) *exec.Cmd {
	cmd := exec.Command(program, arguments...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + filepath.Join(i.folder, "bin"), "PYTHONPATH=" + i.folder, "PYTHONUTF8=1", "HOME=" + dir}
	return cmd
}

func (i installation) testCommand(t *testing.T) {
	got := run(t, i.command(t.TempDir(), "/bin/sh", "-c", `mrsql "select 'a b' as c"; mrsql "from nowhere" 2>/dev/null; echo $?`))
	if want := "c\na b\n1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func (i installation) testPackage(t *testing.T) {
	tests, err := filepath.Abs("tests")
	must(t, err)
	pytest := i.command(t.TempDir(), i.python, "-B", "-m", "pytest", "--quiet", "-p", "no:cacheprovider", tests)
	t.Log(run(t, pytest))
}

// testExamples runs the examples of a page in order, in a folder that holds the sample tables.
func (i installation) testExamples(t *testing.T, path string) {
	page, err := os.ReadFile(path)
	must(t, err)
	if !example.Match(page) {
		t.Errorf("%s has no example", path)
	}
	dir := t.TempDir()
	must(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../testdata")))

	rewritten := example.ReplaceAllStringFunc(string(page), func(blocks string) string {
		parts := example.FindStringSubmatch(blocks)
		code, want := parts[1], parts[2]
		got := run(t, i.command(dir, i.python, "-c", code))
		if got != want && !*update {
			t.Errorf("%s\ngave\n%s\nwant\n%s", code, got, want)
		}
		return strings.TrimSuffix(blocks, want+"```") + got + "```"
	})
	if *update {
		must(t, os.WriteFile(path, []byte(rewritten), 0o666))
	}
}

// run returns all that a command prints. The command must succeed.
func run(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
