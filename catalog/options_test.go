package catalog

import (
	"testing"

	"mrsql/catalog/formats"
	"mrsql/internal/types"
)

func TestEveryOptionOfAFormatHasASetter(t *testing.T) {
	own := new(Options).setters()
	for _, f := range formats.Readable() {
		setters := f.NewReader().Setters()
		for _, name := range f.Options {
			if own[name] == nil && setters[name] == nil {
				t.Errorf("%s takes the option %s, which nothing sets", f.Function, name)
			}
		}
	}
}

func TestADeclarationsOptionsReachEachFormat(t *testing.T) {
	readCase{
		files:   files{"t/a.csv": "s;d\n\xe9;01|02|2024\n", "t/b.jsonl": "{\"s\": \"\xfc\", \"d\": \"03|04|2024\"}\n"},
		declare: []types.Field{{Name: "s", Type: varchar}, {Name: "d", Type: dateType}},
		options: options("delim", ";", "encoding", "windows-1252", "dateformat", "%d|%m|%Y"),
		rows:    "é~2024-02-01 / ü~2024-04-03",
	}.run(t)
}
