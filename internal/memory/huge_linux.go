package memory

import "golang.org/x/sys/unix"

func adviseHuge(pages []byte) {
	if len(pages) > 0 {
		_ = unix.Madvise(pages, unix.MADV_HUGEPAGE) // only advice: some kernels have no large pages
	}
}
