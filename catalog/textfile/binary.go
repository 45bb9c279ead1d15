package textfile

import (
	"bytes"
	"path"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/parquet"
)

// binaries are the files that are often taken for text. No text has their signatures.
var binaries = []struct {
	offset          int
	signature, what string
}{
	{30, "mimetypeapplication/vnd.oasis.opendocument", "an OpenDocument file (.ods); save it as .xlsx or CSV"},
	{0, "PK\x03\x04", "a ZIP archive or an Excel workbook; make it a file of its own whose name ends in .zip or .xlsx"},
	{0, "\xd0\xcf\x11\xe0", "an Excel 97-2003 workbook (.xls), an encrypted one or another Office file; save it as .xlsx or CSV"},
	{257, "ustar\x00", "a tar archive; unpack it"},
	{257, "ustar  \x00", "a tar archive; unpack it"},
	{0, "PAR1\x15", "Parquet; read it with read_parquet(…)"},
	{0, "ARROW1\x00", "an Arrow file; read it with read_arrow(…)"},
	{0, "\xff\xff\xff\xff", "an Arrow stream; read it with read_arrow(…)"},
	{0, "SQLite format 3\x00", "an SQLite database; export its tables as CSV"},
}

// refuseBinary says what a file is, where the error about its bytes would send the user after an encoding.
func refuseBinary(name string, head []byte) error {
	if parquet.StartsEncrypted(head) {
		return fault.New(fault.Data, "%s is not text, but encrypted Parquet, which mrsql cannot decrypt", name)
	}
	if strings.EqualFold(path.Ext(name), ".xlsb") && bytes.HasPrefix(head, []byte("PK")) {
		return fault.New(fault.Data, "%s is not text, but a binary workbook (.xlsb); save it as .xlsx or CSV", name)
	}
	for _, b := range binaries {
		if len(head) > b.offset && bytes.HasPrefix(head[b.offset:], []byte(b.signature)) {
			return fault.New(fault.Data, "%s is not text, but %s", name, b.what)
		}
	}
	return nil
}
