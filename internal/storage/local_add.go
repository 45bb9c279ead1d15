package storage

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

// probe is an empty file that shows a folder to take new ones.
const probe = ownPrefix + "probe"

// checkAddable finds, while a commit can still be called off, what would stop the renames of some files.
func checkAddable(root *os.Root, files []string) error {
	probed := map[string]bool{}
	for _, name := range files {
		folder, err := nearestFolder(root, name)
		if err != nil {
			return err
		}
		if probed[folder] {
			continue
		}
		probed[folder] = true

		file, err := root.OpenFile(path.Join(folder, probe), os.O_RDONLY|os.O_CREATE|noWait, 0o666)
		if err != nil {
			return err
		}
		release(file)
		if err := root.Remove(path.Join(folder, probe)); err != nil {
			return err
		}
	}
	return nil
}

// stillToAdd returns those of a journal's files that have not moved yet.
func stillToAdd(root *os.Root, files []string) ([]string, error) {
	var staged []string
	for _, name := range files {
		_, err := root.Lstat(path.Join(Staged, name))
		if err == nil {
			staged = append(staged, name)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return staged, nil
}

func addFiles(root *os.Root, files []string) error {
	staged, err := stillToAdd(root, files)
	if err != nil {
		return err
	}
	for _, name := range staged {
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		if err := root.Rename(path.Join(Staged, name), name); err != nil {
			return err
		}
	}
	return nil
}
