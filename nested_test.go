package mrsql_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"mrsql"
)

func TestNestedColumnsAreTextUnlessAskedFor(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "t.jsonl"), []byte(`{"o":{"a":[1]}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for nested, want := range map[bool]string{false: `[{"o":"{\"a\":[1]}"}]`, true: `[{"o":{"a":[1]}}]`} {
		result := query(t, t.Context(), open(t, dir, mrsql.Options{Nested: nested}), "from t")
		if !result.Next() {
			t.Fatal("no record: ", result.Err())
		}
		got, err := result.Record().MarshalJSON()
		if err != nil || strings.ReplaceAll(string(got), "\n", "") != want {
			t.Errorf("nested is %v: got %s, %v", nested, got, err)
		}
		result.Release()
	}
}

func TestSlicesMapsAndBytesAsArguments(t *testing.T) {
	for _, c := range []struct {
		nested    bool
		arg, want any
	}{
		{arg: [][]any{{}, {1, nil}}, want: "[[], [1, NULL]]"},
		{arg: map[string][]int{"b": {2}, "a": nil}, want: `{"a":[],"b":[2]}`},
		{arg: []byte(`\xFF`), want: `\xFF`},
		{arg: []byte(`\xFF`), nested: true, want: []byte(`\xFF`)},
		{arg: []byte{0xFF}, want: []byte{0xFF}},
	} {
		db := sql.OpenDB(open(t, t.TempDir(), mrsql.Options{Nested: c.nested}).Connector())
		var got any
		err := db.QueryRow("select ?", c.arg).Scan(&got)
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%#v gave %#v, %v", c.arg, got, err)
		}
		db.Close()
	}
}

func TestArgumentsWithoutOneTypeAreRefused(t *testing.T) {
	endless := []any{nil}
	endless[0] = endless
	db := open(t, t.TempDir(), mrsql.Options{})
	for want, arg := range map[string]any{"mixes BIGINT and TEXT": []any{1, "a"}, "levels deep": endless} {
		_, err := db.Exec(t.Context(), "select ?", arg)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
