package joinbench

import (
	"bufio"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

const regions = 25

// generate writes the tables fact and dimension, and returns their join. Every fact row has one match.
// Keys are sparse and in no order, so that neither strategy gains from locality.
func generate(ctx context.Context, dir string, factRows, smallRows int, skew float64) (sql string, err error) {
	random := rand.New(rand.NewPCG(1, 1))
	key := func(row int) int64 { return int64(uint32(row) * 2654435761) } // odd, so no two rows share a key
	err = writeTable(ctx, filepath.Join(dir, "dimension.csv"), "id,region", smallRows, func(line []byte, row int) []byte {
		line = append(strconv.AppendInt(line, key(row), 10), ",region-"...)
		return strconv.AppendInt(line, int64(row%regions), 10)
	})
	if err != nil {
		return "", err
	}
	err = writeTable(ctx, filepath.Join(dir, "fact.csv"), "id,amount", factRows, func(line []byte, _ int) []byte {
		match := 0
		if random.Float64() >= skew {
			match = random.IntN(smallRows)
		}
		return strconv.AppendInt(append(strconv.AppendInt(line, key(match), 10), ','), random.Int64N(1000), 10)
	})
	return "select d.region, count(*), sum(f.amount) from fact f join dimension d on f.id = d.id group by d.region", err
}

func writeTable(ctx context.Context, path, header string, rows int, appendRow func(line []byte, row int) []byte) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	_, err = w.WriteString(header + "\n")
	for row := 0; row < rows && err == nil && ctx.Err() == nil; row++ {
		_, err = w.Write(append(appendRow(w.AvailableBuffer(), row), '\n'))
	}
	return errors.Join(w.Flush(), file.Close(), context.Cause(ctx))
}
