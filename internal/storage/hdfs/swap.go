package hdfs

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// HDFS cannot exchange two names, so a folder is replaced by way of a hidden one beside it. The draft moves there
// as incoming, and then the old folder as outgoing, which is the commit. Whoever finds the name missing after
// that, writer or reader, moves incoming to it.
const (
	swapPrefix         = ".mrsql-swap-"
	incoming, outgoing = "new", "old"
)

// swap replaces the entry with a draft. The caller holds the turn.
func (e entry) swap(draft string) error {
	room := e.beside(swapPrefix)
	if err := e.makeFolders(room); err != nil {
		return err
	}
	err := e.claim(draft, path.Join(room, incoming))
	if err == nil {
		err = e.claim(e.path, path.Join(room, outgoing))
	}
	return errors.Join(err, e.clearSwap())
}

// clearSwap completes the entry's swap if that was committed, and removes what is left of it. The caller holds the turn.
func (e entry) clearSwap() error {
	if err := e.completeSwap(e.path); err != nil {
		return err
	}
	room := e.beside(swapPrefix)
	found, err := e.exists(room)
	if !found {
		return err
	}
	// Another user's files may not be removable, so they first get out of the next swap's way.
	waste := e.draftPath()
	if err := e.client.Rename(room, waste); err != nil {
		return err
	}
	_ = e.client.RemoveAll(waste)
	return nil
}

// completeSwap gives a missing name its new folder, if a committed swap has one waiting.
func (c *cluster) completeSwap(target string) error {
	room := entry{path: target}.beside(swapPrefix)
	committed, err := c.exists(path.Join(room, outgoing))
	if !committed {
		return err
	}
	err = c.claim(path.Join(room, incoming), target)
	if isMissing(err) || errors.Is(err, fs.ErrExist) {
		return nil // another came first
	}
	return err
}

// swappedOut returns the names that a listing lacks, though it shows their swaps.
func swappedOut(statuses []fs.FileInfo) []string {
	var absent []string
	for _, status := range statuses {
		name, isSwap := strings.CutPrefix(status.Name(), swapPrefix)
		if isSwap && !slices.ContainsFunc(statuses, func(other fs.FileInfo) bool { return other.Name() == name }) {
			absent = append(absent, name)
		}
	}
	return absent
}
