package engine

import (
	"fmt"
	"path/filepath"
	"testing"

	"mrsql/internal/fault"
	"mrsql/internal/storage"
)

const deltaHead = `{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors"]}}
{"metaData":{"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"n\",\"type\":\"long\"}]}"}}
`

func TestADeltaLogLeadsNoConfinedConnectionOutside(t *testing.T) {
	outside := files{}.folder(t)
	_, err := connect(t, outside, Options{}).Run(t.Context(), Request{SQL: "copy (select 1 as n) to 'secret.parquet'"})
	must(t, err)
	secret := filepath.ToSlash(filepath.Join(outside, "secret.parquet"))
	vector := fmt.Sprintf(`"deletionVector":{"storageType":"p","pathOrInlineDv":%q,"offset":1,"sizeInBytes":40}`, "file://"+secret)

	for _, add := range []string{
		fmt.Sprintf(`"path":%q`, secret),
		fmt.Sprintf(`"path":%q`, "file://"+secret),
		fmt.Sprintf(`"path":%q`, "%2E%2E/../"+filepath.Base(outside)+"/secret.parquet"),
		`"path":"a.parquet",` + vector,
	} {
		dir := files{
			"t/_delta_log/00000000000000000000.json": deltaHead + `{"add":{` + add + `}}`,
			"mrsql.sql":                              "create table declared with (path = 't');",
		}.folder(t)
		conn := connect(t, dir, Options{Config: storage.Config{Confined: true}})
		for _, table := range []string{"t", "declared"} {
			_, err := conn.Run(t.Context(), Request{SQL: "create temp table kept as from " + table})
			if fault.KindOf(err) != fault.Denied {
				t.Errorf("%s with %s: got %v", table, add, err)
			}
		}
	}
}
