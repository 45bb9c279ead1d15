package xlsx

import (
	"io"

	"mrsql/catalog/source"
	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/format/output"
	"mrsql/internal/format/xlsx"
	"mrsql/internal/types"
)

var workbookOutput = source.Output{
	Name: "xlsx", Extensions: []string{".xlsx"}, MediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	Settings: []string{"sheet"}, Binary: true, OneResult: true, NewWriter: newWriter,
}

func newWriter(w io.Writer, fields []types.Field, o output.Options) (format.Writer, error) {
	if o.Compression != "" && o.Compression != "none" {
		return nil, fault.New(fault.Usage, "a workbook is compressed already, and takes no %s", o.Compression)
	}
	sheet, err := o.Settings.Text("sheet", "Sheet1")
	if err != nil {
		return nil, err
	}
	return xlsx.NewWriter(w, fields, sheet, !o.NoHeader)
}
