package main

import (
	"os/exec"
	"testing"

	"mrsql/internal/needs"
)

func TestPyarrowReadsBackWhatItWrote(t *testing.T) {
	python := needs.Program(t, "python3", "-c", "import pyarrow")
	differences, err := exec.Command(python, "testdata/round_trip.py", needs.Program(t, "mrsql"), t.TempDir()).CombinedOutput()
	if err != nil || len(differences) > 0 {
		t.Errorf("%s%v", differences, err)
	}
}

func TestArrowFilesOfPyarrowAreRead(t *testing.T) {
	python := needs.Program(t, "python3", "-c", "import pyarrow")
	differences, err := exec.Command(python, "testdata/arrow_files.py", needs.Program(t, "mrsql"), t.TempDir()).CombinedOutput()
	if err != nil || len(differences) > 0 {
		t.Errorf("%s%v", differences, err)
	}
}
