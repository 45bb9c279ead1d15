package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"

	"mrsql/bench/internal/duckdb"
)

// The sizes of Demanding's files. The rows fill the window.
const (
	LongWindowRows = 7_000_000
	ParquetColumns = 100
	longWindow     = 1 << 28
)

// Demanding returns the folder of files whose readers need much memory: wide.parquet as DuckDB writes it, and
// long.csv.zst, which has the window of zstd --long=28.
func Demanding(root string) (string, error) {
	return ensure(root, "demanding", func(db *duckdb.DB, dir string) error {
		if err := export(db, dir, file{"wide.parquet", wideTable(ParquetColumns), "FORMAT parquet"}); err != nil {
			return err
		}
		return writeLongWindow(filepath.Join(dir, "long.csv.zst"))
	})
}

func writeLongWindow(path string) (err error) {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()

	encoder, err := zstd.NewWriter(f, zstd.WithWindowSize(longWindow), zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(encoder)
	fmt.Fprintln(w, "id,note")
	for id := range LongWindowRows {
		fmt.Fprintf(w, "%d,a line that is much like the others\n", id)
	}
	return errors.Join(w.Flush(), encoder.Close())
}
