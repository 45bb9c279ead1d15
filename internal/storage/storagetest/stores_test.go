package storagetest

import (
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"testing"

	"mrsql/internal/needs"
	"mrsql/internal/storage"
	_ "mrsql/internal/storage/hdfs"
	_ "mrsql/internal/storage/s3"
)

var promises = map[string]func(*testing.T, store){
	"a missing name does not exist":          missingNames,
	"a listing is sorted":                    listing,
	"ranges are read side by side":           ranges,
	"a version follows the content":          versions,
	"globs":                                  globs,
	"confinement":                            confinement,
	"a draft shows only once committed":      drafts,
	"the second of two commits is refused":   secondCommit,
	"one of several racing commits wins":     racingCommits,
	"folders and partitions are replaced":    replacingFolders,
	"files are added to a folder at once":    addingFiles,
	"another process adds to a folder draft": adoption,
	"a lock keeps other writers waiting":     locks,
}

func TestLocal(t *testing.T) { keepsPromises(t, t.TempDir()) }

func TestServicesS3(t *testing.T) { keepsPromises(t, needs.Service(t, "MRSQL_TEST_S3")) }

func TestServicesHDFS(t *testing.T) { keepsPromises(t, needs.Service(t, "MRSQL_TEST_HDFS")) }

func keepsPromises(t *testing.T, root string) {
	for name, check := range promises {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := storage.Join(root, rand.Text())
			outside := connect(t, storage.Config{})
			outside.put(dir, tree{})
			check(t, connect(t, storage.Config{Dir: dir}))
		})
	}
}

// tree maps names to contents.
type tree map[string]string

// store is a connection to a test's folder. Its own methods end the test if they fail.
type store struct {
	*storage.System
	t   *testing.T
	dir string
}

func connect(t *testing.T, config storage.Config) store {
	t.Helper()
	system, err := storage.New(config)
	must(t, err)
	t.Cleanup(func() { must(t, system.Close()) })
	return store{System: system, t: t, dir: config.Dir}
}

// another returns a connection that shares only the folder, as another process's would.
func (s store) another() store { return connect(s.t, storage.Config{Dir: s.dir}) }

func (s store) draft(name, content string, existing storage.Existing) storage.Draft {
	s.t.Helper()
	draft, err := s.Create(s.t.Context(), name, existing)
	must(s.t, err)
	s.t.Cleanup(draft.Discard)
	_, err = io.WriteString(draft, content)
	must(s.t, err)
	return draft
}

// folder drafts some files and _SUCCESS, without which S3 takes no folder for complete.
func (s store) folder(name string, files tree, existing storage.Existing) storage.FolderDraft {
	s.t.Helper()
	folder, err := s.CreateFolder(s.t.Context(), name, existing)
	must(s.t, err)
	s.t.Cleanup(folder.Discard)
	files = maps.Clone(files)
	files[storage.Success] = ""
	for name, content := range files {
		draft, err := folder.Create(name)
		must(s.t, err)
		_, err = io.WriteString(draft, content)
		must(s.t, errors.Join(err, draft.Commit()))
	}
	return folder
}

func (s store) commitInTurn(name string, folder storage.FolderDraft) {
	s.t.Helper()
	turn, err := storage.TakeTurn(s.t.Context(), s, name)
	must(s.t, err)
	defer turn.End()
	must(s.t, turn.Commit(s.t.Context(), folder.Commit))
	folder.Discard()
}

func (s store) put(folder string, files tree) {
	s.t.Helper()
	s.commitInTurn(folder, s.folder(folder, files, storage.Refuse))
}

func (s store) stat(name string) storage.Info {
	s.t.Helper()
	info, err := s.Stat(s.t.Context(), name)
	must(s.t, err)
	return info
}

func (s store) read(name string) string {
	s.t.Helper()
	file, err := s.Open(s.t.Context(), name)
	must(s.t, err)
	content, err := io.ReadAll(io.NewSectionReader(file, 0, 1<<40))
	must(s.t, errors.Join(err, file.Close()))
	return string(content)
}

// expect compares all the files in the test's folder, hidden ones too, so that it sees what a draft left behind.
func (s store) expect(want tree) {
	s.t.Helper()
	got := tree{}
	s.gather(".", got)
	delete(got, storage.Success)
	if !maps.Equal(got, want) {
		s.t.Errorf("got %q, want %q", got, want)
	}
}

func (s store) gather(folder string, files tree) {
	entries, err := s.List(s.t.Context(), folder)
	must(s.t, err)
	for _, entry := range entries {
		if entry.IsDir {
			s.gather(entry.Name, files)
		} else {
			files[entry.Name] = s.read(entry.Name)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
