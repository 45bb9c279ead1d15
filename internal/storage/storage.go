package storage

import (
	"context"
	"errors"
	"io"
	"time"
)

// FS is all the file access of a connection. A name is slash-separated, and is relative to the
// connection's folder, absolute, or a store's URL. A missing name gives an error that is fs.ErrNotExist.
type FS interface {
	Stat(ctx context.Context, name string) (Info, error)
	// List returns what is directly in a folder, sorted by name, with links followed.
	List(ctx context.Context, folder string) ([]Info, error)
	// Names is List without a look at each entry: it returns the last parts of their names.
	Names(ctx context.Context, folder string) ([]string, error)
	// State tells how far the commits to a folder have come. It is zero for a folder that is missing.
	State(ctx context.Context, folder string) (FolderState, error)
	Open(ctx context.Context, name string) (File, error)
	// Create starts a file that appears under name, whole, only when it is committed.
	Create(ctx context.Context, name string, existing Existing) (Draft, error)
	// CreateFolder starts a folder that appears under name, whole, only when it is committed.
	CreateFolder(ctx context.Context, name string, existing Existing) (FolderDraft, error)
	// MakeFolder makes a folder and those above it, where they are missing and the store has folders at all.
	MakeFolder(ctx context.Context, name string) error
	// Remove removes a file or an empty folder. Of a link, it removes the link. A missing name is no error.
	Remove(ctx context.Context, name string) error
	// Lock waits until no other writer, in any process, holds the name, which need not exist.
	Lock(ctx context.Context, name string) (Lock, error)
	// Scratch returns a nameless temporary file, which is gone once it is closed or the process dies.
	Scratch() (Scratch, error)
}

// Lock keeps other writers from a name until it is closed. Writers use it through a Turn.
type Lock interface {
	io.Closer
	// Check fails if the lock has expired.
	Check() error
	// Finish carries out the journal, if there is one, of the locked folder or of one inside it.
	Finish(ctx context.Context, folder string) error
}

// Info describes a file or a folder.
type Info struct {
	// Name is what Open takes: the listed folder joined with the entry's name.
	Name    string
	IsDir   bool
	Size    int64
	ModTime time.Time
	// Link is set by List for a symbolic link.
	Link bool
	// Stream is set for a pipe or a device, which can only be read once, from its start.
	Stream bool
	// Remote is set if each read is a request over the network.
	Remote bool
	// Downloaded is set for a remote file that each process must fetch from its start. As a Stream it can be read again.
	Downloaded bool
	// MediaType is what a web server says that the file is, or "".
	MediaType string
	// Packed is set for what is inside an archive. Such a file is cheap to read only in order.
	Packed bool
	// Version differs whenever the content may: an inode with size and time, or an ETag.
	Version string
	// Identity is the part of a local file's Version that stays when it is written to: its inode.
	Identity string
	// Changed is when the file last changed in any way, by a clock that its writer cannot set, or is zero.
	Changed time.Time
	// Tagged is set if the Version rests on no clock, as an ETag does not. A file with neither has no Stamp.
	Tagged bool
}

// File is an open file. ReadAt is safe for concurrent use; on a Stream it must be called in order.
type File interface {
	io.ReaderAt
	io.Closer
	// Info describes the file as it is now, so that a reader can tell whether it changed.
	Info() (Info, error)
}

// Existing says what a commit does about a target that exists.
type Existing uint8

const (
	// Refuse fails with an error that is fs.ErrExist.
	Refuse Existing = iota
	// Replace replaces the target; a file keeps its mode.
	Replace
	// ReplaceLeaves replaces only the innermost folders that a FolderDraft wrote to.
	ReplaceLeaves
	// AddFiles puts a FolderDraft's files beside those that are there. Their names start with a FreshPrefix.
	AddFiles
	// Claim is Refuse for a file that writers race for. A store that cannot promise that only one of them wins
	// fails with ErrNoClaim.
	Claim
)

// ErrNoClaim is the error of a Claim that the store cannot make safe.
var ErrNoClaim = errors.New("this store cannot create a file only if it is absent, so two writers could overwrite each other")

// Refuses reports whether a target that exists is an error.
func (e Existing) Refuses() bool { return e == Refuse || e == Claim }

// Joins reports whether a folder that exists stays, and takes the draft in through a journal.
func (e Existing) Joins() bool { return e == ReplaceLeaves || e == AddFiles }

// Draft is a file being written.
type Draft interface {
	io.Writer
	// Commit makes the content durable and then visible.
	Commit() error
	// Discard removes the draft unless it was committed, so it can be deferred.
	Discard()
}

// Unfinished is the name of a file that marks a folder on S3 as half replaced by the first release.
const Unfinished = "_UNFINISHED"

// FolderDraft is a folder being written.
type FolderDraft interface {
	// Create starts a file at a relative name, making its folders. Each file is committed before the folder is.
	Create(name string) (Draft, error)
	// Location is where other processes add files, with System.CreateIn. Adopt gives a committed one its name.
	Location() string
	Adopt(added, name string) error
	// Supersede has a commit with ReplaceLeaves also remove a partition that the draft did not write to.
	Supersede(partition string)
	// Commit must be called through Turn.Commit, since it may leave a journal to finish.
	Commit() error
	// Discard removes the draft unless it was committed, so it can be deferred.
	Discard()
}

// Scratch is a temporary file. Its methods are safe for concurrent use.
type Scratch interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}
