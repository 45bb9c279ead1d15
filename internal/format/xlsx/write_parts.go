package xlsx

import (
	"fmt"
	"strings"
)

// look is the number of a cell format in the styles that are written.
type look int

const (
	generalLook look = iota
	headerLook
	textLook
	dateLook
	timeLook
	fineTimeLook
	timestampLook
	fineTimestampLook
	// wholeLook is followed by a look for each number of decimal places.
	wholeLook
)

const (
	dateCode      = "yyyy-mm-dd"
	timeCode      = "hh:mm:ss"
	timestampCode = dateCode + " " + timeCode
	millisCode    = ".000"
	// mostPlaces is how many decimal places Excel's formats may have.
	mostPlaces = 30
)

func scaleLook(scale int) look {
	if scale > mostPlaces {
		return generalLook
	}
	return wholeLook + look(scale)
}

const (
	xmlDeclaration   = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	schemas          = "http://schemas.openxmlformats.org/"
	sheetSchema      = schemas + "spreadsheetml/2006/main"
	relationSchema   = schemas + "officeDocument/2006/relationships"
	partTypePrefix   = "application/vnd.openxmlformats-officedocument.spreadsheetml."
	writtenSheetPart = "xl/worksheets/sheet1.xml"
	sheetClosing     = "</sheetData></worksheet>"
)

const contentTypesXML = `<Types xmlns="` + schemas + `package/2006/content-types">` +
	`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
	`<Default Extension="xml" ContentType="application/xml"/>` +
	`<Override PartName="/xl/workbook.xml" ContentType="` + partTypePrefix + `sheet.main+xml"/>` +
	`<Override PartName="/xl/styles.xml" ContentType="` + partTypePrefix + `styles+xml"/>` +
	`<Override PartName="/` + writtenSheetPart + `" ContentType="` + partTypePrefix + `worksheet+xml"/>` +
	`</Types>`

const packageRelationsXML = `<Relationships xmlns="` + schemas + `package/2006/relationships">` +
	`<Relationship Id="rId1" Type="` + relationSchema + `/officeDocument" Target="xl/workbook.xml"/>` +
	`</Relationships>`

const workbookRelationsXML = `<Relationships xmlns="` + schemas + `package/2006/relationships">` +
	`<Relationship Id="rId1" Type="` + relationSchema + `/worksheet" Target="worksheets/sheet1.xml"/>` +
	`<Relationship Id="rId2" Type="` + relationSchema + `/styles" Target="styles.xml"/>` +
	`</Relationships>`

// workbookTemplate takes the sheet's name.
const workbookTemplate = `<workbook xmlns="` + sheetSchema + `" xmlns:r="` + relationSchema + `">` +
	`<bookViews><workbookView/></bookViews><sheets><sheet name="%s" sheetId="1" r:id="rId1"/></sheets></workbook>`

// stylesTemplate takes the count and the elements of the number formats, and then those of the cell formats.
const stylesTemplate = `<styleSheet xmlns="` + sheetSchema + `"><numFmts count="%d">%s</numFmts>` +
	`<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>` +
	`<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>` +
	`<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>` +
	`<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>` +
	`<cellXfs count="%d">%s</cellXfs>` +
	`<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`

// fixedPart is a member of the archive that does not depend on the rows.
type fixedPart struct{ name, content string }

func fixedParts(sheetName string) []fixedPart {
	return []fixedPart{
		{"[Content_Types].xml", contentTypesXML},
		{"_rels/.rels", packageRelationsXML},
		{"xl/workbook.xml", fmt.Sprintf(workbookTemplate, appendEscaped(nil, []byte(sheetName)))},
		{"xl/_rels/workbook.xml.rels", workbookRelationsXML},
		{"xl/styles.xml", writtenStyles()},
	}
}

// writtenStyles lists the looks in the order of their numbers.
func writtenStyles() string {
	const generalFormat, textFormat, firstOwnFormat = 0, 49, 164
	const plainFont, boldFont = 0, 1
	const cellFormat = `<xf numFmtId="%d" fontId="%d" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`

	codes := []string{dateCode, timeCode, timeCode + millisCode, timestampCode, timestampCode + millisCode, "0"}
	for places := 1; places <= mostPlaces; places++ {
		codes = append(codes, "0."+strings.Repeat("0", places))
	}

	var numberFormats, cellFormats strings.Builder
	fmt.Fprintf(&cellFormats, cellFormat, generalFormat, plainFont)
	fmt.Fprintf(&cellFormats, cellFormat, textFormat, boldFont)
	fmt.Fprintf(&cellFormats, cellFormat, textFormat, plainFont)
	for i, code := range codes {
		fmt.Fprintf(&numberFormats, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstOwnFormat+i, code)
		fmt.Fprintf(&cellFormats, cellFormat, firstOwnFormat+i, plainFont)
	}
	return fmt.Sprintf(stylesTemplate, len(codes), &numberFormats, int(dateLook)+len(codes), &cellFormats)
}

// sheetOpening returns what precedes a sheet's rows.
func sheetOpening(columns []outputColumn) string {
	var widths strings.Builder
	for i, column := range columns {
		fmt.Fprintf(&widths, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, column.width)
	}
	return `<worksheet xmlns="` + sheetSchema + `"><cols>` + widths.String() + `</cols><sheetData>`
}
