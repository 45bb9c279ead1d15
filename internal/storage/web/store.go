// Package web is the store of http:// and https:// URLs, each of which is one file that can only be read.
//
// A statement reads URLs in a Visit, which its context carries. The visit gives each URL a name without its
// password and query. Tables, plans and messages know only those names, and so cannot give a secret away.
// It also holds each URL to the version that it met first.
package web

import (
	"context"
	"errors"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

func init() {
	storage.Register("http", open)
	storage.Register("https", open)
}

// store needs no confinement of its own: a confined System sends it nothing, since no URL can be its folder.
type store struct{}

func open(config storage.Config) (storage.FS, error) {
	if storage.IsWeb(config.Dir) {
		return nil, fault.New(fault.Usage, "'%s' cannot be a folder of tables: a URL is one file; name it in FROM", config.Dir)
	}
	return store{}, nil
}

func (store) Stat(ctx context.Context, name string) (storage.Info, error) {
	r, err := find(ctx, name)
	if err != nil {
		return storage.Info{}, err
	}
	return r.stat(ctx)
}

func (store) Open(ctx context.Context, name string) (storage.File, error) {
	r, err := find(ctx, name)
	if err != nil {
		return nil, err
	}
	return r.open(ctx)
}

func (store) List(_ context.Context, folder string) ([]storage.Info, error) {
	return nil, errNoFolder(folder)
}

func (store) Names(_ context.Context, folder string) ([]string, error) {
	return nil, errNoFolder(folder)
}

func errNoFolder(url string) error {
	return fault.New(fault.Query, "cannot list '%s': a URL is one file; give several as a list, as in read_csv([…])", url)
}

func (store) State(context.Context, string) (storage.FolderState, error) {
	return storage.FolderState{}, nil
}

func (store) Create(_ context.Context, name string, _ storage.Existing) (storage.Draft, error) {
	return nil, storage.ErrWebWrite(name)
}

func (store) CreateFolder(_ context.Context, name string, _ storage.Existing) (storage.FolderDraft, error) {
	return nil, storage.ErrWebWrite(name)
}

func (store) Lock(_ context.Context, name string) (storage.Lock, error) {
	return nil, storage.ErrWebWrite(name)
}

func (store) MakeFolder(_ context.Context, name string) error { return storage.ErrWebWrite(name) }

func (store) Remove(_ context.Context, name string) error { return storage.ErrWebWrite(name) }

func (store) Scratch() (storage.Scratch, error) { return nil, errors.ErrUnsupported }
