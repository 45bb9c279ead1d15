package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"mrsql/bench/internal/dataset"
)

// Stored returns the right answers to a query on the data set in dir. It keeps
// them in dir/_answers, so DuckDB is asked once for each text.
func Stored(dir string, q Query) (*Expected, error) {
	path := filepath.Join(dir, "_answers", fmt.Sprintf("%016x.json", xxh3.HashString(fmt.Sprint(q.SQL, q.Large, q.SortedBy))))
	e := &Expected{}
	if text, err := os.ReadFile(path); err == nil && json.Unmarshal(text, e) == nil {
		return e, nil
	}
	db, err := dataset.OpenReference(dir)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	e, err = Compute(db, q)
	if err != nil {
		return nil, fmt.Errorf("%s in DuckDB: %w", q.Name, err)
	}
	text, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	return e, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644))
}
