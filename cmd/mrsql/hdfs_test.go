package main

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mrsql/internal/needs"
	"mrsql/internal/storage"
)

// TestServicesHDFSJobs runs the acceptance suite jobs with its tables, and all that it writes, on HDFS.
func TestServicesHDFSJobs(t *testing.T) {
	root := needs.Service(t, "MRSQL_TEST_HDFS") + "/" + rand.Text()
	check := exec.Command("../../../shared/acceptance/check", "mrsql-on-hdfs", "jobs")
	check.Env = append(os.Environ(), "MRSQL_TEST_HDFS="+root)
	if report, err := check.CombinedOutput(); err != nil {
		t.Errorf("%s(%v)", report, err)
	}
}

// mainOnHDFS runs mrsql on a copy of its --dir, below $MRSQL_TEST_HDFS. A case that writes has a temporary
// folder, which is afterwards replaced by what HDFS holds, to be judged there.
func mainOnHDFS() {
	arguments := slices.Clone(os.Args[1:])
	at := slices.Index(arguments, "--dir") + 1
	local := arguments[at]
	remote := os.Getenv("MRSQL_TEST_HDFS") + local
	arguments[at] = remote
	if err := copyFolder(local, remote, storage.Refuse); err != nil && !errors.Is(err, fs.ErrExist) {
		log.Fatal(err)
	}
	cmd := exec.Command("mrsql", arguments...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	_ = cmd.Run() // its status is passed on
	if filepath.Base(local) == "data" {
		if err := copyFolder(remote, local, storage.Replace); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(cmd.ProcessState.ExitCode())
}

func copyFolder(from, to string, existing storage.Existing) error {
	ctx := context.Background()
	system, err := storage.New(storage.Config{})
	if err != nil {
		return err
	}
	defer system.Close()
	folder, err := system.CreateFolder(ctx, to, existing)
	if err != nil {
		return err
	}
	defer folder.Discard()
	files, err := storage.Glob(ctx, system, from+"/**")
	if err != nil {
		return err
	}
	markers, err := storage.Glob(ctx, system, from+"/**/"+storage.Success)
	if err != nil {
		return err
	}
	for _, info := range append(files, markers...) {
		draft, err := folder.Create(strings.TrimPrefix(info.Name, from+"/"))
		if err != nil {
			return err
		}
		file, err := system.Open(ctx, info.Name)
		if err != nil {
			return err
		}
		_, err = io.Copy(draft, io.NewSectionReader(file, 0, info.Size))
		if err := errors.Join(err, file.Close(), draft.Commit()); err != nil {
			return err
		}
	}
	return folder.Commit()
}
