// Package needs skips the tests of outside programs and services where those are missing. CI sets
// MRSQL_TEST_STRICT to "programs" or "services", so that such a test fails instead.
package needs

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program on PATH, which must succeed with the arguments, if there are any.
func Program(t testing.TB, name string, arguments ...string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err == nil && arguments != nil {
		err = exec.Command(path, arguments...).Run()
	}
	if err != nil {
		lack(t, "programs")("this needs %s %q: %v", name, arguments, err)
	}
	return path
}

// Python returns an interpreter that can import the modules: $MRSQL_TEST_PYTHON, or else python3.
func Python(t testing.TB, modules string) string {
	t.Helper()
	return Program(t, cmp.Or(os.Getenv("MRSQL_TEST_PYTHON"), "python3"), "-c", "import "+modules)
}

// Service returns the address that .ci/with-services puts in a variable.
func Service(t testing.TB, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		lack(t, "services")("%s is not set; run the test under .ci/with-services", variable)
	}
	return os.Getenv(variable)
}

func lack(t testing.TB, kind string) func(format string, args ...any) {
	if os.Getenv("MRSQL_TEST_STRICT") == kind {
		return t.Fatalf
	}
	return t.Skipf
}
