package catalog

import "mrsql/internal/storage"

// Inputs returns the files of all tables that were resolved, and the paths that they were asked for by.
// An archive stands for its members.
func (c *Catalog) Inputs() (files []storage.Info, paths []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range c.entries {
		for _, file := range e.files {
			files = append(files, c.fs(e.request.trusted).Stored(file.Info))
		}
		if e.request != nil {
			paths = append(paths, e.request.paths...)
		}
	}
	return files, paths
}

// Forget has all tables resolved anew, since their files may have changed. Pipes stay open.
func (c *Catalog) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries, c.listing = nil, nil
	c.forgetArchives()
}

func (c *Catalog) forgetArchives() {
	c.files.Forget()
	c.trusted.Forget()
}
