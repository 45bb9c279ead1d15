// Command release builds the archives and wheels of a release, with their checksums, into dist. It is run from the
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

// An artifact is a file of the release.
type artifact struct {
	name    string
	content []byte
}

func release() error {
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		artifacts, err := build(platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		for _, a := range artifacts {
			path := filepath.Join(dist, a.name)
			if err := os.WriteFile(path, a.content, 0o666); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(a.content), a.name)
			log.Println(path)
		}
	}
	return os.WriteFile(filepath.Join(dist, "SHA256SUMS"), sums, 0o666)
}

// build returns an archive of one folder, which holds the binary, the manual and the sample tables, and a wheel of the same binary.
func build(platform string) ([]artifact, error) {
	staging, err := os.MkdirTemp("", "mrsql-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)

	system, processor, _ := strings.Cut(platform, "/")
	name := "mrsql-" + system + "-" + processor
	folder := filepath.Join(staging, name)
	if err := copyManual(folder); err != nil {
		return nil, err
	}
	binary, err := compile(folder, system, processor)
	if err != nil {
		return nil, err
	}
	extension, content, err := pack(os.DirFS(staging), system)
	if err != nil {
		return nil, err
	}
	archive := artifact{name + extension, content}

	tag, known := wheelTags[platform]
	if !known {
		log.Printf("%s gets no wheel, since wheelTags lacks it", platform)
		return []artifact{archive}, nil
	}
	wheel, err := buildWheel(binary, tag)
	return []artifact{archive, wheel}, err
}

func copyManual(folder string) error {
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, file := range []string{"README.md", "testdata/emp.csv", "testdata/dept.csv"} {
		content, err := os.ReadFile(file)
		to := filepath.Join(folder, file)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

func compile(folder, system, processor string) (binary string, err error) {
	binary = filepath.Join(folder, "mrsql")
	if system == "windows" {
		binary += ".exe"
	}
	compiler := exec.Command("go", "build", "-buildvcs=true", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/mrsql")
	compiler.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
	compiler.Stderr = os.Stderr
	return binary, compiler.Run()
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
