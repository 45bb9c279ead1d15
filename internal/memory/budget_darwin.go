package memory

import "golang.org/x/sys/unix"

func allowedMemory() int64 {
	size, _ := unix.SysctlUint64("hw.memsize")
	return int64(size)
}
