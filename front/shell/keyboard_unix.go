//go:build unix

package shell

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const canAwaitKeys = true

// awaitKeys returns once a read of the terminal would not block.
func awaitKeys(terminal *os.File) error {
	_, err := selectKeys(terminal, nil)
	return err
}

func hasKeys(terminal *os.File) bool {
	ready, _ := selectKeys(terminal, &unix.Timeval{}) // the next awaitKeys meets the same error
	return ready
}

// selectKeys uses select, because the poll of macOS does not take terminals.
func selectKeys(terminal *os.File, timeout *unix.Timeval) (ready bool, err error) {
	fd := int(terminal.Fd())
	for {
		var readable unix.FdSet
		readable.Set(fd)
		n, err := unix.Select(fd+1, &readable, nil, nil, timeout)
		if !errors.Is(err, unix.EINTR) {
			return n > 0, err
		}
	}
}
