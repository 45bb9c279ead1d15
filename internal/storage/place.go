package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinks ends a loop of symbolic links, at the count that Linux does.
const maxLinks = 40

// place is where a draft will appear: a name in an open folder.
type place struct {
	parent *os.Root
	// handle is the same folder, for the calls that take a descriptor.
	handle *os.File
	base   string
}

// locate follows the links that a name is, so that a commit replaces their target and they stay links.
func (l *local) locate(name string) (*place, error) {
	path := l.path(name)
	for range maxLinks {
		dir, base := filepath.Split(strings.TrimRight(path, string(filepath.Separator)))
		if base == "" || base == "." || base == ".." {
			if _, err := l.volume.Stat(path); err != nil {
				return nil, err
			}
			return nil, errors.New("it is a folder that cannot be replaced; give a name inside it")
		}
		target, err := l.Readlink(dir + base)
		if err != nil {
			return l.openPlace(dir+".", base)
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + target
		}
	}
	return nil, syscall.ELOOP
}

// samePlace reports whether two names lead to one place, whether or not anything is there. Letter
// case is ignored, as some file systems do.
func (l *local) samePlace(a, b string) bool {
	var folders [2]fs.FileInfo
	var bases [2]string
	for i, name := range [...]string{a, b} {
		at, err := l.locate(name)
		if err != nil {
			return false
		}
		defer at.close()
		folders[i], err = at.handle.Stat()
		if err != nil {
			return false
		}
		bases[i] = at.base
	}
	return os.SameFile(folders[0], folders[1]) && strings.EqualFold(bases[0], bases[1])
}

var errNoFolder = fmt.Errorf("its folder is missing: %w", fs.ErrNotExist)

func (l *local) openPlace(dir, base string) (*place, error) {
	parent, err := l.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoFolder
	} else if err != nil {
		return nil, err
	}
	handle, err := parent.Open(".")
	if err != nil {
		release(parent)
		return nil, err
	}
	return &place{parent: parent, handle: handle, base: base}, nil
}

func (p *place) close() {
	release(p.handle)
	release(p.parent)
}

// draftPrefix starts the names of this place's drafts. The dot hides them from tables.
func (p *place) draftPrefix() string {
	return fmt.Sprintf(".mrsql-%08x-", crc32.ChecksumIEEE([]byte(p.base)))
}

func (p *place) draftName() string { return p.draftPrefix() + rand.Text() }

// old describes what is at the place now, or is nil.
func (p *place) old() (fs.FileInfo, error) {
	info, err := p.parent.Lstat(p.base)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// claim moves a draft to the place, unless something is there.
func (p *place) claim(draft string) error {
	if err := p.claimInOneStep(draft); !errors.Is(err, ErrNoClaim) {
		return err
	}
	if old, err := p.old(); err != nil {
		return err
	} else if old != nil {
		return fs.ErrExist
	}
	return p.parent.Rename(draft, p.base)
}

// claimInOneStep is a claim that no other writer can come between.
func (p *place) claimInOneStep(draft string) error {
	if err := renameExclusive(p.handle, draft, p.base); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// A hard link is exclusive too, but folders and some file systems have none.
	err := p.parent.Link(draft, p.base)
	if errors.Is(err, fs.ErrExist) {
		return fs.ErrExist
	} else if err != nil {
		return ErrNoClaim
	}
	return p.parent.Remove(draft)
}

// exchange swaps a draft with what is at the place. Where that takes several steps, a crash between
// them leaves the old content beside the place, under a name that no sweep removes.
func (p *place) exchange(draft string) error {
	if err := renameExchange(p.handle, draft, p.handle, p.base); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	aside := "." + p.base + ".old-" + rand.Text()
	if err := p.parent.Rename(p.base, aside); err != nil {
		return err
	}
	if err := p.parent.Rename(draft, p.base); err != nil {
		return errors.Join(err, p.parent.Rename(aside, p.base))
	}
	return p.parent.Rename(aside, draft)
}

// sweep removes the drafts for this place that killed processes left. A live draft is locked.
func (p *place) sweep() {
	names, _ := p.handle.Readdirnames(0)
	for _, name := range names {
		if !strings.HasPrefix(name, p.draftPrefix()) {
			continue
		}
		if draft, err := p.parent.Open(name); err == nil {
			if locked, _ := tryLock(draft); locked && p.stillNames(name, draft) {
				_ = p.parent.RemoveAll(name)
			}
			release(draft)
		}
	}
}

// stillNames reports whether an open draft has kept its name. Once it is published, another may have that.
func (p *place) stillNames(name string, draft *os.File) bool {
	opened, err := draft.Stat()
	if err != nil {
		return false
	}
	named, err := p.parent.Lstat(name)
	return err == nil && os.SameFile(opened, named)
}

// inherit gives a draft the owner and the mode of what it replaces.
func inherit(draft *os.File, old fs.FileInfo) error {
	keepOwner(draft, old)
	return draft.Chmod(old.Mode())
}
