//go:build unix

package engine

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

func TestNoLinkLetsAConfinedConnectionWriteTheCatalog(t *testing.T) {
	for _, c := range []struct{ link, target, written string }{
		{"mrsql.sql", "schema.sql", "schema.sql"},
		{"mrsql.sql", "conf/missing.sql", "conf/../conf/missing.sql"},
		{"alias.csv", "mrsql.sql", "alias.csv"},
		{"conf/alias.csv", "../mrsql.sql", "conf/alias.csv"},
	} {
		dir := files{"schema.sql": "", "conf/other.sql": ""}.folder(t)
		must(t, os.Symlink(c.target, filepath.Join(dir, c.link)))
		conn := connect(t, dir, Options{Config: storage.Config{Confined: true}})
		_, err := conn.Run(t.Context(), Request{SQL: "copy (select 1) to '" + c.written + "' (format csv, overwrite)"})
		if fault.KindOf(err) != fault.Denied {
			t.Errorf("with %s linked to %s: got %v", c.link, c.target, err)
		}
		_, err = conn.Run(t.Context(), Request{SQL: "copy (select 1) to 'conf/schema.sql' (format csv)"})
		must(t, err)
	}
}

func TestAConfinedConnectionWaitsForNoPipe(t *testing.T) {
	dir := files{"folder/a.csv": "a\n1\n"}.folder(t)
	must(t, syscall.Mkfifo(filepath.Join(dir, "p.csv"), 0o666))
	must(t, os.Symlink("../p.csv", filepath.Join(dir, "folder/b.csv")))
	conn := connect(t, dir, Options{Config: storage.Config{Confined: true}})
	for _, sql := range []string{"from p", "from folder", "delete from p", "copy (select 1) to 'p.csv'"} {
		if _, err := conn.Run(t.Context(), Request{SQL: sql}); fault.KindOf(err) != fault.Denied {
			t.Errorf("%s: got %v", sql, err)
		}
	}
}
