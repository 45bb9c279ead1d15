// Command release builds the archives of a release, with their checksums, into dist. It is run from the
// root of a git clone: go run ./cmd/release [OS/ARCH…]
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const dist = "dist"

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 1 {
		platforms = os.Args[1:]
	}
	if err := release(); err != nil {
		log.Fatalln("release:", err)
	}
}

func release() error {
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		name, archive, err := build(system, processor)
		if err == nil {
			err = os.WriteFile(filepath.Join(dist, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Println(filepath.Join(dist, name))
	}
	return os.WriteFile(filepath.Join(dist, "SHA256SUMS"), sums, 0o666)
}

// build returns an archive of one folder, which holds the binary, the manual and the sample tables.
func build(system, processor string) (name string, archive []byte, err error) {
	staging, err := os.MkdirTemp("", "mrsql-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(staging)
	name = "mrsql-" + system + "-" + processor
	folder := filepath.Join(staging, name)
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return "", nil, err
	}
	for _, file := range []string{"README.md", "testdata/emp.csv", "testdata/dept.csv"} {
		content, err := os.ReadFile(file)
		to := filepath.Join(folder, file)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, content, 0o666)); err != nil {
			return "", nil, err
		}
	}
	compiler := exec.Command("go", "build", "-buildvcs=true", "-trimpath", "-ldflags=-s -w", "-o", folder, "./cmd/mrsql")
	compiler.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	compiler.Stderr = os.Stderr
	if err := compiler.Run(); err != nil {
		return "", nil, err
	}
	extension, archive, err := pack(os.DirFS(staging), system)
	return name + extension, archive, err
}

func pack(files fs.FS, system string) (extension string, archive []byte, err error) {
	var packed bytes.Buffer
	if system == "windows" {
		w := zip.NewWriter(&packed)
		err = errors.Join(w.AddFS(files), w.Close())
		return ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return ".tar.gz", packed.Bytes(), err
}
