package answer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

// null stands for NULL in a Row. No benchmark data holds this text.
const null = "\x00"

// A Row holds the text of each value.
type Row []string

func (r Row) String() string {
	return "(" + strings.ReplaceAll(strings.Join(r, " | "), null, "NULL") + ")"
}

// scan calls visit with each record after the header, and returns the header's
// width. The fields are valid during the call. Unlike encoding/csv, it tells a
// bare empty field (NULL) from a quoted one, and keeps empty lines and CRs.
func scan(csv io.Reader, visit func(fields [][]byte)) (width int, err error) {
	records := bufio.NewScanner(csv)
	records.Buffer(make([]byte, 64<<10), 64<<20)
	records.Split(splitRecord)
	var fields [][]byte
	for records.Scan() {
		fields = splitFields(fields[:0], records.Bytes())
		if width == 0 {
			width = len(fields)
			continue
		}
		visit(fields)
	}
	return width, records.Err()
}

func splitRecord(data []byte, atEOF bool) (int, []byte, error) {
	if end := indexUnquoted(data, '\n'); end >= 0 {
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return 0, nil, errors.New("the output ends within a row")
	}
	return 0, nil, nil
}

func indexUnquoted(data []byte, mark byte) int {
	for at, quotes := 0, 0; ; at++ {
		next := bytes.IndexByte(data[at:], mark)
		if next < 0 {
			return -1
		}
		quotes += bytes.Count(data[at:at+next], []byte{'"'})
		at += next
		if quotes%2 == 0 {
			return at
		}
	}
}

var nullField = []byte(null)

func splitFields(fields [][]byte, record []byte) [][]byte {
	for {
		end := bytes.IndexByte(record, ',')
		if len(record) > 0 && record[0] == '"' {
			end = indexUnquoted(record, ',')
		}
		if end < 0 {
			return append(fields, unquote(record))
		}
		fields = append(fields, unquote(record[:end]))
		record = record[end+1:]
	}
}

func unquote(field []byte) []byte {
	switch {
	case len(field) == 0:
		return nullField
	case len(field) < 2 || field[0] != '"':
		return field
	}
	field = field[1 : len(field)-1]
	if bytes.IndexByte(field, '"') < 0 {
		return field
	}
	return bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
}

func readRows(csv io.Reader) (rows []Row, width int, err error) {
	width, err = scan(csv, func(fields [][]byte) {
		row := make(Row, len(fields))
		for i, field := range fields {
			row[i] = string(field)
		}
		rows = append(rows, row)
	})
	return rows, width, err
}
