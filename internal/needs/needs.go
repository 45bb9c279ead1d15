// Package needs skips the tests of outside programs where those are missing. With MRSQL_TEST_STRICT set,
// as in CI, such a test fails instead.
package needs

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lack(t, name+" is not on PATH")
	}
	return path
}

// Service returns the address that .ci/with-services puts in a variable.
func Service(t testing.TB, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		Lack(t, variable+" is not set; run the test under .ci/with-services")
	}
	return os.Getenv(variable)
}

// Lack ends a test that cannot run here.
func Lack(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("MRSQL_TEST_STRICT") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
