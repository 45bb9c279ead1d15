//go:build unix

package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// onlyFolder keeps List from waiting on a pipe.
	onlyFolder = unix.O_DIRECTORY
	// noWait opens a pipe at once. It also spares package os four calls on a plain file.
	noWait = unix.O_NONBLOCK
	// syncFlag opens a file to flush it.
	syncFlag    = os.O_RDONLY
	foldersLock = true
)

func identity(info fs.FileInfo) string {
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprintf("%x.%x", stat.Dev, stat.Ino)
}

// keepOwner does what it may: only root gives a file away, and others only to their own groups.
func keepOwner(draft *os.File, old fs.FileInfo) {
	stat := old.Sys().(*syscall.Stat_t)
	_ = draft.Chown(-1, int(stat.Gid))
	_ = draft.Chown(int(stat.Uid), -1)
}

// tryLock takes an exclusive lock, which lasts until the file is closed, unless another has it.
func tryLock(file *os.File) (bool, error) {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return false, nil
	}
	return err == nil, err
}

func syncFolder(folder *os.File) error {
	// Some network file systems do not flush folders.
	if err := folder.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func openScratch(dir string) (*os.File, error) {
	if folder, err := os.Open(dir); err == nil {
		defer release(folder)
		if file, err := openNameless(folder); err == nil {
			return file, nil
		}
	}
	file, err := os.CreateTemp(dir, "mrsql-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		release(file)
		return nil, err
	}
	return file, nil
}
