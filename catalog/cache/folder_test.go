package cache

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTrimRemovesOnlyTheCachesFiles(t *testing.T) {
	f := &folder{path: t.TempDir()}
	stays := map[string]bool{
		f.nameOf(Key{}) + columnSuffix:        false,
		f.nameOf(Key{}) + "-12" + draftSuffix: false,
		f.nameOf(Key{}) + " 2" + columnSuffix: true,
		"notes" + columnSuffix:                true,
		"_2024-01" + draftSuffix:              true,
		"sales.csv":                           true,
	}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(f.path, name), []byte("data"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f.trim()
	for name, want := range stays {
		_, err := os.Stat(filepath.Join(f.path, name))
		if stayed := err == nil; stayed != want {
			t.Errorf("%s stayed: %t, want %t", name, stayed, want)
		}
	}
}
