package storage

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"mrsql/internal/fault"
)

var schemes = map[string]func(Config) (FS, error){}

// Register adds, from an init function, the store of a kind of URL. The store is given names as the user
// wrote them: its own URLs and, if Config.Dir is one, relative names. It enforces Config.Confined itself.
func Register(scheme string, open func(Config) (FS, error)) { schemes[scheme] = open }

// Config says where a System's files are.
type Config struct {
	// Dir is where relative names start; "" is the working directory.
	Dir string
	// TempDir is where scratch files go; "" is the system's.
	TempDir string
	// Confined makes any name that leads outside Dir a fault.Denied.
	Confined bool
	// S3 and Hadoop, if nil, are found when they are first needed.
	S3     *S3Settings
	Hadoop *HadoopSettings
}

// SchemeOf returns the scheme of the store that holds a name, or "" for the local disk.
func (c Config) SchemeOf(name string) string {
	if Scheme(name) == "" && !filepath.IsAbs(name) {
		return Scheme(c.Dir)
	}
	return Scheme(name)
}

// System is the FS of a connection. It is safe for concurrent use.
type System struct {
	dirScheme  string
	local      *local
	stores     map[string]func() (FS, error)
	confined   bool
	unconfined *System
}

// New returns the System of a folder, which must exist.
func New(config Config) (*System, error) {
	s := &System{dirScheme: Scheme(config.Dir), confined: config.Confined, stores: map[string]func() (FS, error){}}
	for scheme, open := range schemes {
		s.stores[scheme] = sync.OnceValues(func() (FS, error) { return open(config) })
	}
	var err error
	if s.dirScheme == "" {
		s.local, err = newLocal(config)
	} else {
		s.local, err = newLocal(Config{TempDir: config.TempDir})
		if err == nil {
			_, err = s.store(s.dirScheme, config.Dir)
		}
	}
	if err != nil {
		return nil, err
	}
	s.unconfined = s
	if config.Confined {
		config.Confined = false
		s.unconfined, err = New(config)
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Unconfined returns the same files without the confinement, for names that the folder's owner wrote.
func (s *System) Unconfined() FS { return s.unconfined }

// Aliases reports whether, through links, writing one name would replace or make what the other reads.
func (s *System) Aliases(a, b string) bool {
	return s.dirScheme == "" && Scheme(a) == "" && Scheme(b) == "" && s.unconfined.local.samePlace(a, b)
}

// Close lets go of the folder.
func (s *System) Close() error { return s.local.close() }

func (s *System) route(name string) (FS, error) {
	switch scheme := Scheme(name); {
	case scheme != "" && scheme != s.dirScheme && s.confined:
		return nil, Denied(name)
	case scheme != "":
		return s.store(scheme, name)
	case s.dirScheme == "":
		return s.local, nil
	case !filepath.IsAbs(name):
		return s.store(s.dirScheme, name)
	case s.confined:
		return nil, Denied(name)
	default:
		return s.local, nil
	}
}

func (s *System) store(scheme, name string) (FS, error) {
	open, known := s.stores[scheme]
	if !known {
		return nil, fault.New(fault.Query,
			"%s: %s:// URLs are not supported; copy the data to a local file, or pipe it to stdin", name, scheme)
	}
	return open()
}

// Denied returns the error for a name that a confined FS may not use.
func Denied(name string) error {
	if IsWeb(name) {
		return fault.New(fault.Denied, "%s is a URL that this connection may not fetch; "+
			"declare it in mrsql.sql, as in CREATE TABLE t WITH (path = 'URL'), and query that table", name)
	}
	return fault.New(fault.Denied, "%s is outside the folder that this connection may use", name)
}

// Stat implements FS.
func (s *System) Stat(ctx context.Context, name string) (Info, error) {
	store, err := s.route(name)
	if err != nil {
		return Info{}, err
	}
	return store.Stat(ctx, name)
}

// List implements FS.
func (s *System) List(ctx context.Context, folder string) ([]Info, error) {
	store, err := s.route(folder)
	if err != nil {
		return nil, err
	}
	return store.List(ctx, folder)
}

// Names implements FS.
func (s *System) Names(ctx context.Context, folder string) ([]string, error) {
	store, err := s.route(folder)
	if err != nil {
		return nil, err
	}
	return store.Names(ctx, folder)
}

// State implements FS.
func (s *System) State(ctx context.Context, folder string) (FolderState, error) {
	store, err := s.route(folder)
	if err != nil {
		return FolderState{}, err
	}
	return store.State(ctx, folder)
}

// Open implements FS.
func (s *System) Open(ctx context.Context, name string) (File, error) {
	store, err := s.route(name)
	if err != nil {
		return nil, err
	}
	return store.Open(ctx, name)
}

// Create implements FS.
func (s *System) Create(ctx context.Context, name string, existing Existing) (Draft, error) {
	store, err := s.route(name)
	if err != nil {
		return nil, err
	}
	return store.Create(ctx, name, existing)
}

// CreateFolder implements FS.
func (s *System) CreateFolder(ctx context.Context, name string, existing Existing) (FolderDraft, error) {
	store, err := s.route(name)
	if err != nil {
		return nil, err
	}
	return store.CreateFolder(ctx, name, existing)
}

// CreateIn starts a file of a FolderDraft that another process made, given its Location. A file of
// that name is replaced, so that a writer can be run again.
func (s *System) CreateIn(ctx context.Context, location, name string) (Draft, error) {
	store, err := s.route(location)
	if err == nil && store == FS(s.local) {
		err = s.local.makeFolders(location, path.Dir(name))
	}
	if err != nil {
		return nil, err
	}
	return store.Create(ctx, Join(location, name), Replace)
}

// MakeFolder implements FS.
func (s *System) MakeFolder(ctx context.Context, name string) error {
	store, err := s.route(name)
	if err != nil {
		return err
	}
	return store.MakeFolder(ctx, name)
}

// Remove implements FS.
func (s *System) Remove(ctx context.Context, name string) error {
	store, err := s.route(name)
	if err != nil {
		return err
	}
	return store.Remove(ctx, name)
}

// Lock implements FS.
func (s *System) Lock(ctx context.Context, name string) (Lock, error) {
	store, err := s.route(name)
	if err != nil {
		return nil, err
	}
	return store.Lock(ctx, name)
}

// Scratch implements FS.
func (s *System) Scratch() (Scratch, error) { return s.local.Scratch() }

// Scheme returns the scheme of a URL in lower case, or "" for a path.
func Scheme(name string) string {
	scheme, _, found := strings.Cut(name, "://")
	scheme = strings.ToLower(scheme)
	// One letter is a Windows drive.
	if !found || len(scheme) < 2 || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-") != "" {
		return ""
	}
	return scheme
}

// Join returns the name of an entry of a folder. Unlike path.Join it keeps a URL's two slashes, and
// any "..", whose meaning depends on links.
func Join(folder, name string) string {
	switch {
	case folder == "" || folder == ".":
		return name
	case strings.HasSuffix(folder, "/"):
		return folder + name
	default:
		return folder + "/" + name
	}
}
