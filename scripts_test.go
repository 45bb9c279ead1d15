package mrsql_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mrsql"
)

// openBesideSecret opens a confined folder, outside which lie one file that its mrsql.sql names and one that it does not.
func openBesideSecret(t *testing.T) (db *sql.DB, outside string) {
	t.Helper()
	outside = t.TempDir()
	dir := filepath.Join(outside, "served")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"secret.csv":     "word\nhidden\n",
		"shared.csv":     "word\nshared\n",
		"served/own.csv": "word\nown\n",
		"served/mrsql.sql": `create macro shared() as table from '../shared.csv';
			create macro load(p) as table from read_csv(p);
			create macro beside(name) as table from read_csv('../' || name || '.csv');
			create macro both_of(p) as table from read_csv(['../shared.csv', p]);
			create macro rejecting(p) as table from read_csv('../shared.csv', rejects = p);
			create macro by_variable() as table from read_csv(getvariable('p'));
			create macro same(x) as x;
			create macro of_t() as table from t;
			create macro relay() as table from hook();`,
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(outside, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	confined, err := mrsql.Open(dir, mrsql.Options{Confined: true})
	if err != nil {
		t.Fatal(err)
	}
	db = sql.OpenDB(confined.Connector())
	t.Cleanup(func() {
		db.Close()
		confined.Close()
	})
	return db, outside
}

func TestNamedParametersAreValues(t *testing.T) {
	db, _ := openBesideSecret(t)
	const hostile = "'; drop table own; --"
	var got string
	row := db.QueryRowContext(t.Context(), "select word || $Tail || ? || $tail from $path",
		sql.Named("path", "own.csv"), "+", sql.Named("tail", hostile))
	if err := row.Scan(&got); err != nil || got != "own"+hostile+"+"+hostile {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDeclaredMacrosReadTheirOwnPaths(t *testing.T) {
	db, _ := openBesideSecret(t)
	for query, want := range map[string]string{"from shared()": "shared", "from load('own.csv')": "own"} {
		var got string
		if err := db.QueryRowContext(t.Context(), query).Scan(&got); err != nil || got != want {
			t.Errorf("%s: got %q, %v", query, got, err)
		}
	}
}

func TestComputedPathsStayConfined(t *testing.T) {
	db, outside := openBesideSecret(t)
	for _, query := range []string{
		"from $p",
		"from read_csv('..' || '/secret.csv')",
		"copy own to $p",
		"from load($p)",
		"from load('../secret.csv')",
		"from beside('secret')",
		"from both_of($p)",
		"from rejecting($p)",
		"set variable p = $p; from by_variable()",
		"select same((from '../secret.csv'))",
		"with t as (from '../secret.csv') from of_t()",
		"create view t as from '../secret.csv'; from of_t()",
		"create macro hook() as table from '../secret.csv'; from relay()",
		"create or replace macro shared() as table from '../secret.csv'; from shared()",
	} {
		for _, path := range []string{"../secret.csv", filepath.Join(outside, "secret.csv")} {
			_, err := db.ExecContext(t.Context(), "drop view if exists t; drop macro if exists hook; "+query, sql.Named("p", path))
			if err == nil || !strings.Contains(err.Error(), "outside") {
				t.Errorf("%s with %s: got %v", query, path, err)
			}
		}
	}
}
