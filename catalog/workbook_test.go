package catalog

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"mrsql/internal/needs"
	"mrsql/internal/types"
)

// openpyxlWorkbooks returns the folder of those that testdata/workbooks.py writes.
func openpyxlWorkbooks(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	runProgram(t, needs.Program(t, "python3", "-c", "import openpyxl"), "testdata/workbooks.py", dir)
	return dir
}

func runProgram(t *testing.T, program string, arguments ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), program, arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// runWorkbookCases gives each case the workbook at its path in a folder.
func runWorkbookCases(t *testing.T, dir string, cases []readCase) {
	t.Helper()
	for i := range cases {
		c := &cases[i]
		content, err := os.ReadFile(filepath.Join(dir, c.path))
		must(t, err)
		c.files, c.reader = files{c.path: string(content)}, "read_xlsx"
	}
	runCases(t, cases)
}

// casesOfAnyWriter hold whichever program saved the workbooks last.
func casesOfAnyWriter() []readCase {
	const moments = "1999-12-31~2024-01-31 23:59:59~09:05:00~36:01:00"
	itemAsInt := Option{Name: "types", Keys: []string{"item"}, Values: []string{"INT"}, Types: []types.Type{types.Int.Type()}}
	return []readCase{
		{
			name: "a report", path: "report.xlsx",
			rows: "2024-01-31~00731~0.30~true~a, \"b\" <&> / 2024-02-29~10115~∅~false~ two\nlines / 2024-03-01~00099~19.99~∅~∅",

			notice: "Sales in 2024 + read_xlsx(…, skip = N) + 'Lookup' (hidden), 'Notes'",
		},
		{name: "another sheet", path: "report.xlsx", options: options("sheet", "notes"), rows: "late"},
		{name: "no such sheet", path: "report.xlsx", options: options("sheet", "x"), err: "no sheet 'x' + 'Notes'"},
		{name: "a range", path: "report.xlsx", options: options("sheet", "Sheet", "range", "B3:C4"), rows: "00731~0.3"},
		{
			name: "a call that works", path: "error.xlsx", options: []Option{itemAsInt},
			err: "read_xlsx('error.xlsx', all_varchar = true)",
		},
		{name: "from 1900", path: "moments.xlsx", rows: moments, notice: "clock + times of day"},
		{name: "from 1904", path: "moments1904.xlsx", rows: moments, notice: "clock + times of day"},
		{name: "an error", path: "error.xlsx", rows: "a~1 / b~∅", notice: "cell B3 + #DIV/0!"},
		{name: "no footer", path: "formula.xlsx", options: options("skip_footer", "1"), rows: "a~1 / b~2"},
	}
}

func TestWorkbooksOfOpenpyxl(t *testing.T) {
	runWorkbookCases(t, openpyxlWorkbooks(t), append(casesOfAnyWriter(),
		readCase{name: "no result", path: "formula.xlsx", err: "formula.xlsx + cell B4 + without a stored result"},
		readCase{name: "a late column", path: "wider.xlsx", lastRows: "2999~2999~∅ / 3000~1~aside", restarts: 1},
		readCase{name: "a fraction is no thousand", path: "marks.xlsx", options: options("all_varchar", "true"), lastRows: "b~1.2340"},
	))
}

func TestWorkbooksOfLibreOffice(t *testing.T) {
	office := needs.Program(t, "soffice")
	originals, saved := openpyxlWorkbooks(t), t.TempDir()
	arguments := []string{"-env:UserInstallation=file://" + t.TempDir(), "--headless", "--convert-to", "xlsx", "--outdir", saved}
	for _, name := range []string{"report", "moments", "moments1904", "error", "formula"} {
		arguments = append(arguments, filepath.Join(originals, name+".xlsx"))
	}
	runProgram(t, office, arguments...)

	runWorkbookCases(t, saved, append(casesOfAnyWriter(),
		readCase{name: "a stored result", path: "formula.xlsx", lastRows: "Total~3", notice: "line 4 + looks like a total"},
	))
}
