package server

import (
	"net/http"
	"slices"

	"mrsql/catalog"
	"mrsql/internal/function"
	"mrsql/sql"
)

// serveWords gives the console the words of the language, for it to complete.
func serveWords(w *reply, _ *http.Request) error {
	return w.json(map[string][]string{
		"keywords":        sql.Keywords(),
		"functions":       sql.Functions(),
		"table_functions": slices.Concat(catalog.Readers(), function.Names(function.Unnest, function.Table)),
	})
}
