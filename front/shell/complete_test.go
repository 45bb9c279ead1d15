package shell

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mrsql/engine"
	"mrsql/internal/storage"
)

func TestComplete(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "my data.csv"), []byte("first name,Quota,quorum\na,1,2\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	conn, err := engine.Open(engine.Options{Config: storage.Config{Dir: dir}})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	s := &Shell{Conn: conn}
	for line, want := range map[string]string{
		`from my`:          `from |"my data"`,
		`from "my d`:       `from |"my data"`,
		`select "fir`:      `select |"first name"`,
		`select quot`:      `select |Quota`,
		`select QUO`:       `select |QUOrum,QUOta`,
		`select first_v`:   `select |first_value`,
		`select first`:     `select |first,first_value`,
		`select`:           `|select `,
		`select 1,`:        `select 1,|  `,
		`select split(a,'`: "select split(a,'|\t",
		`select 'sele`:     "select 'sele|\t",
		`.join b`:          `.join |broadcast`,
	} {
		if head, words, _ := s.complete(t.Context(), "", line, len(line)); head+"|"+strings.Join(words, ",") != want {
			t.Errorf("%s: got %q and %q, want %q", line, head, words, want)
		}
	}
}
