package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

const (
	onlyFolder = 0
	noWait     = 0
	// syncFlag opens a file to flush it.
	syncFlag    = os.O_WRONLY
	foldersLock = false
)

func identity(info fs.FileInfo) string {
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return fmt.Sprintf("%x", data.CreationTime.Nanoseconds())
	}
	return ""
}

func keepOwner(*os.File, fs.FileInfo) {}

// tryLock takes an exclusive lock, which lasts until the file is closed, unless another has it. It
// locks a byte past any file's end, since Windows keeps readers out of a locked range.
func tryLock(file *os.File) (bool, error) {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}

// syncFolder has nothing to do: NTFS journals names.
func syncFolder(*os.File) error { return nil }

func openScratch(dir string) (*os.File, error) {
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL | windows.O_FILE_FLAG_DELETE_ON_CLOSE
	return os.OpenFile(filepath.Join(dir, "mrsql-"+rand.Text()), flags, 0o600)
}
