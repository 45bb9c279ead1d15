package storage

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// openNameless makes a file in a folder that vanishes with the process, unless giveName is called.
func openNameless(folder *os.File) (*os.File, error) {
	fd, err := unix.Openat(int(folder.Fd()), ".", unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), folder.Name())
	if _, err := os.Lstat(procPath(file)); err != nil {
		release(file)
		return nil, err
	}
	return file, nil
}

// procPath is how a process without privileges links a nameless file.
func procPath(file *os.File) string { return "/proc/self/fd/" + strconv.Itoa(int(file.Fd())) }

func giveName(file, folder *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, procPath(file), int(folder.Fd()), name, unix.AT_SYMLINK_FOLLOW)
}

func renameExclusive(folder *os.File, from, to string) error {
	return rename(folder, from, folder, to, unix.RENAME_NOREPLACE)
}

func renameExchange(folderA *os.File, a string, folderB *os.File, b string) error {
	return rename(folderA, a, folderB, b, unix.RENAME_EXCHANGE)
}

func rename(fromFolder *os.File, from string, toFolder *os.File, to string, flags uint) error {
	err := unix.Renameat2(int(fromFolder.Fd()), from, int(toFolder.Fd()), to, flags)
	if errors.Is(err, unix.EINVAL) {
		return errors.ErrUnsupported // by this file system
	}
	return err
}

// syncVolume flushes the whole file system that a file is on.
func syncVolume(file *os.File) error { return unix.Syncfs(int(file.Fd())) }
