package sql

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"mrsql/catalog"
	"mrsql/internal/format"
	"mrsql/internal/memory"
	"mrsql/internal/storage"
	"mrsql/internal/types"
	"mrsql/plan/logical"
)

var testFiles = map[string]string{
	"t.csv":    "a,b,Price,day,name,nothing\n1,2,3.50,2024-01-31,x,\n4,5,6.25,2024-02-29,y,\n",
	"u.csv":    "a,c\n1,p\n2,q\n",
	"days.csv": "id,day\n1,01/02/2024\n2,03/04/2024\n",
}

// testEnv returns an Env over testFiles, which reads nothing else.
func testEnv(t testing.TB) Env {
	dir := t.TempDir()
	for name, content := range testFiles {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fs, err := storage.New(storage.Config{Dir: dir, TempDir: t.TempDir(), Confined: true})
	if err != nil {
		t.Fatal(err)
	}
	account, err := memory.NewPool(256 << 20).Admit(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	tables := catalog.New(format.Env{FS: fs, Memory: account, Threads: 1, Notify: func(string) {}}, catalog.Scope{})
	t.Cleanup(func() {
		tables.Close()
		account.Close()
		fs.Close()
	})
	return Env{
		Catalog: tables,
		Views:   []logical.View{{Name: "v", Columns: []string{"x"}, SQL: "select a, c from u"}, {Name: "loop", SQL: "from loop"}},
		Params:  []types.Value{types.TextValue("1"), types.IntValue(2)},
	}
}

// bindLast binds the statements of a text, and returns the last.
func bindLast(env Env, text string) (bound logical.Statement, err error) {
	statements, err := Parse(text)
	for i := 0; i < len(statements) && err == nil; i++ {
		bound, err = statements[i].Bind(context.Background(), env)
	}
	return bound, err
}

func mustBind[S logical.Statement](t testing.TB, env Env, text string) S {
	t.Helper()
	bound, err := bindLast(env, text)
	if err == nil {
		err = checkStatement(bound)
	}
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return bound.(S)
}
