package main

import (
	"os/exec"
	"testing"

	"mrsql/internal/needs"
)

// checkSpreadsheets runs one check of testdata/spreadsheets.py, which prints what differs.
func checkSpreadsheets(t *testing.T, python, check string) {
	t.Helper()
	differences, err := exec.Command(python, "testdata/spreadsheets.py", check, needs.Program(t, "mrsql"), t.TempDir()).CombinedOutput()
	if err != nil || len(differences) > 0 {
		t.Errorf("%v\n%s", err, differences)
	}
}

func TestOpenpyxlOpensWrittenWorkbooks(t *testing.T) {
	checkSpreadsheets(t, needs.Program(t, "python3", "-c", "import openpyxl"), "openpyxl")
}

func TestLibreOfficeOpensWrittenWorkbooks(t *testing.T) {
	needs.Program(t, "soffice")
	checkSpreadsheets(t, needs.Program(t, "python3", "-c", "import openpyxl"), "libreoffice")
}

func TestPythonReadsWrittenDialects(t *testing.T) {
	checkSpreadsheets(t, needs.Program(t, "python3"), "csv")
}
