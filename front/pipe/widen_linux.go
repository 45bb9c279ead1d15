package pipe

import (
	"os"

	"golang.org/x/sys/unix"
)

// pipeBytes is the most that Linux gives a user's pipe by default.
const pipeBytes = 1 << 20

// widen enlarges a pipe's buffer, so that the two processes take turns less often.
func widen(end *os.File) {
	if raw, err := end.SyscallConn(); err == nil {
		// A small buffer works too.
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeBytes) })
	}
}
