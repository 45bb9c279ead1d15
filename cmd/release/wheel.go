package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// wheelTags names each platform as pip does. The binary for Linux is static, so it suits any C library; Go needs macOS 12.
var wheelTags = map[string]string{
	"linux/amd64":   "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_12_0_x86_64",
	"darwin/arm64":  "macosx_12_0_arm64",
	"windows/amd64": "win_amd64",
}

// buildWheel has pip pack the Python package with a binary for the platform.
func buildWheel(binary, tag string) (artifact, error) {
	folder, err := os.MkdirTemp("", "mrsql-wheel-")
	if err != nil {
		return artifact{}, err
	}
	defer os.RemoveAll(folder)

	pip := exec.Command("python3", "-m", "pip", "wheel", "--quiet", "--no-build-isolation", "--no-deps", "--wheel-dir", folder, "./python")
	pip.Env = append(os.Environ(), "MRSQL_WHEEL_BINARY="+binary, "MRSQL_WHEEL_PLATFORM="+tag)
	pip.Stderr = os.Stderr
	if err := pip.Run(); err != nil {
		return artifact{}, fmt.Errorf("building the wheel, which needs python3 with pip and setuptools: %w", err)
	}

	wheels, err := os.ReadDir(folder)
	if err != nil {
		return artifact{}, err
	}
	if len(wheels) != 1 {
		return artifact{}, fmt.Errorf("pip built %d wheels", len(wheels))
	}
	name := wheels[0].Name()
	content, err := os.ReadFile(filepath.Join(folder, name))
	return artifact{name, content}, err
}
