package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/colinmarc/hdfs/v2"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

// store is the FS of hdfs:// URLs.
type store struct {
	settings
	// clusters holds a *cluster for each user and set of NameNodes.
	clusters *sync.Map
	// dir is where relative names start, if Config.Dir is on HDFS.
	dir      entry
	confined bool
}

// entry is a path in a cluster, whether or not anything is there. name is what the user calls it.
type entry struct {
	*cluster
	name, authority, path string
}

func open(config storage.Config) (storage.FS, error) {
	settings, err := loadSettings(config)
	if err != nil {
		return nil, err
	}
	s := &store{settings: settings, clusters: &sharedClusters}
	if storage.Scheme(config.Dir) != "hdfs" {
		return s, nil
	}

	s.dir, err = s.reach(context.Background(), "use the folder", config.Dir)
	if err != nil {
		return nil, err
	}
	status, err := s.dir.stat()
	if isMissing(err) {
		return nil, fault.New(fault.Usage, "cannot use the folder %s: %w", config.Dir, fs.ErrNotExist)
	} else if err != nil {
		return nil, s.dir.failure("use the folder", err)
	} else if !status.IsDir() {
		return nil, fault.New(fault.Usage, "%s is a file, where a folder of tables is expected", config.Dir)
	}
	s.confined = config.Confined
	return s, nil
}

// resolve finds what a name stands for, without a word to any server. A path is taken as it is typed, with no escapes.
func (s *store) resolve(name string) (entry, error) {
	e := entry{name: name, authority: s.dir.authority, path: path.Join(s.dir.path, name)}
	if storage.Scheme(name) != "" {
		_, rest, _ := strings.Cut(name, "://")
		written, below, _ := strings.Cut(rest, "/")
		authority, err := s.canonical(written)
		if err != nil {
			return entry{}, fault.New(fault.Query, "%s: %w", name, err)
		}
		e.authority = authority
		e.path = path.Join("/", below)
	}
	if s.confined && !s.dir.holds(e) {
		return entry{}, storage.Denied(name)
	}
	return e, nil
}

// reach resolves a name, and connects to its cluster.
func (s *store) reach(ctx context.Context, action, name string) (entry, error) {
	if err := context.Cause(ctx); err != nil {
		return entry{}, err
	}
	e, err := s.resolve(name)
	if err != nil {
		return entry{}, err
	}
	if s.usesKerberos() {
		return entry{}, fault.New(fault.Data, "cannot %s %s: %w", action, name, errKerberos)
	}
	e.cluster = s.clusterOf(e.authority)
	err = e.connect(ctx)
	if ctx.Err() != nil {
		return entry{}, context.Cause(ctx)
	}
	return e, e.failure(action, err)
}

// holds reports whether another entry is this one, or lies below it.
func (e entry) holds(other entry) bool {
	return other.authority == e.authority && strings.HasPrefix(other.path+"/", strings.TrimSuffix(e.path, "/")+"/")
}

func (e entry) url() string { return "hdfs://" + e.authority + e.path }

func (e entry) child(name string) entry {
	return entry{e.cluster, storage.Join(e.name, name), e.authority, path.Join(e.path, name)}
}

// beside returns the path of a hidden name in the entry's folder.
func (e entry) beside(prefix string) string {
	return path.Join(path.Dir(e.path), prefix+path.Base(e.path))
}

// fileID is the number of an inode, which a rename keeps and a cluster never uses again.
func fileID(status fs.FileInfo) uint64 { return details(status).GetFileId() }

func details(status fs.FileInfo) *hdfs.FileStatus { return status.Sys().(*hdfs.FileStatus) }

// checkReplicated refuses a file whose blocks are striped, which the library would take for whole ones.
func checkReplicated(status *hdfs.FileStatus) error {
	if status.GetEcPolicy() != nil {
		return errors.New("it is erasure-coded, which mrsql does not support; use a folder with the REPLICATION policy")
	}
	return nil
}

func (e entry) describe(status fs.FileInfo) storage.Info {
	return storage.Info{
		Name: e.name, IsDir: status.IsDir(), Size: status.Size(), ModTime: status.ModTime(), Remote: true,
		Version: fmt.Sprintf("%s-%x-%x-%x", e.authority, fileID(status), status.Size(), status.ModTime().UnixMilli()),
		Tagged:  true,
	}
}

func (s *store) Stat(ctx context.Context, name string) (storage.Info, error) {
	e, err := s.reach(ctx, "read", name)
	if err != nil {
		return storage.Info{}, err
	}
	status, err := e.stat()
	if err != nil {
		return storage.Info{}, e.failure("read", err)
	}
	return e.describe(status), nil
}

// stat sees through the moment in which a folder that is being replaced has no name.
func (e entry) stat() (fs.FileInfo, error) {
	status, err := e.client.Stat(e.path)
	if !isMissing(err) && !errors.Is(err, fs.ErrPermission) {
		return status, err
	}

	outermost := e.path
	for outermost != "/" {
		parent, err := e.client.Stat(path.Dir(outermost))
		if err == nil && !parent.IsDir() {
			return nil, fs.ErrNotExist // Hadoop 2 calls a path through a file forbidden
		} else if err == nil {
			break
		} else if !isMissing(err) && !errors.Is(err, fs.ErrPermission) {
			return nil, err
		}
		outermost = path.Dir(outermost)
	}
	if isMissing(err) {
		if err := e.completeSwap(outermost); err != nil {
			return nil, err
		}
	}
	return e.client.Stat(e.path)
}

func (s *store) List(ctx context.Context, folder string) ([]storage.Info, error) {
	e, err := s.reach(ctx, "list", folder)
	if err != nil {
		return nil, err
	}
	statuses, err := e.list()
	if err != nil {
		return nil, e.failure("list", err)
	}
	infos := make([]storage.Info, len(statuses))
	for i, status := range statuses {
		infos[i] = e.child(status.Name()).describe(status)
	}
	slices.SortFunc(infos, func(a, b storage.Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, nil
}

func (e entry) list() ([]fs.FileInfo, error) {
	statuses, err := e.readFolder()
	if isMissing(err) {
		if _, err := e.stat(); err != nil {
			return nil, err
		}
		statuses, err = e.readFolder()
	}
	if err != nil {
		return nil, err
	}

	absent := swappedOut(statuses)
	if len(absent) == 0 {
		return statuses, nil
	}
	for _, name := range absent {
		if err := e.completeSwap(path.Join(e.path, name)); err != nil {
			return nil, err
		}
	}
	return e.readFolder()
}

func (e entry) readFolder() ([]fs.FileInfo, error) {
	folder, err := e.client.Open(e.path)
	if err != nil {
		return nil, err
	}
	if !folder.Stat().IsDir() {
		return nil, fs.ErrNotExist
	}
	return folder.Readdir(0)
}

func (s *store) Names(ctx context.Context, folder string) ([]string, error) {
	infos, err := s.List(ctx, folder)
	names := make([]string, len(infos))
	for i, info := range infos {
		names[i] = path.Base(info.Name)
	}
	return names, err
}

func (s *store) MakeFolder(ctx context.Context, name string) error {
	e, err := s.reach(ctx, "write", name)
	if err != nil {
		return err
	}
	return e.failure("write", e.makeFolders(e.path))
}

func (s *store) Remove(ctx context.Context, name string) error {
	e, err := s.reach(ctx, "remove", name)
	if err != nil {
		return err
	}
	if err := e.client.Remove(e.path); !isMissing(err) {
		return e.failure("remove", err)
	}
	return nil
}

func (s *store) Scratch() (storage.Scratch, error) { return nil, errors.ErrUnsupported }

func (c *cluster) exists(name string) (bool, error) {
	_, err := c.client.Stat(name)
	if isMissing(err) {
		return false, nil
	}
	return err == nil, err
}

func (c *cluster) makeFolders(name string) error {
	err := c.client.MkdirAll(name, fs.ModePerm&^c.umask)
	if errors.Is(err, fs.ErrExist) || exceptionOf(err) == "ParentNotDirectoryException" {
		return errors.New("a file is in the place of one of its folders")
	}
	return err
}
