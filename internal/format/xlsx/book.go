package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"

	"mrsql/internal/fault"
	"mrsql/internal/format"
	"mrsql/internal/storage"
)

const (
	// mostEntries bounds each list that is kept whole: relationships, sheets, and formats of numbers and of cells.
	mostEntries = 1 << 18
	// The bytes of one read of a packed part. Each remote one is a request.
	localRead, remoteRead = 64 << 10, 2 << 20
)

var errManyEntries = fmt.Errorf("it lists more than %d sheets, parts or formats", mostEntries)

// Book is a workbook that is open for reading. It is not safe for concurrent use.
type Book struct {
	// Tabs are its worksheets, in their order. There is at least one.
	Tabs []Tab

	ctx     context.Context
	name    string
	content *content
	parts   map[string]*zip.File

	from1904 bool
	// recalculates is set if the writer asks for all formulas to be computed when the workbook is opened.
	recalculates bool
	displays     []display
	strings      stringTable
}

// Tab is a worksheet's entry in its workbook.
type Tab struct {
	Name   string
	Hidden bool
	part   string
}

// content is the bytes of a workbook. It remembers a failure to read them, which is not the workbook's fault.
type content struct {
	io.ReaderAt
	io.Closer
	size    int64
	failure error
}

func (c *content) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.ReaderAt.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) && offset >= 0 {
		c.failure = err
	}
	return n, err
}

// Open reads what a workbook says of its sheets and formats.
func Open(ctx context.Context, env format.Env, info storage.Info) (*Book, error) {
	content, err := openContent(ctx, env.FS, info)
	if err != nil {
		return nil, err
	}
	b := &Book{ctx: ctx, name: info.Name, content: content, strings: newStringTable(env)}
	if err := b.load(info.Remote); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Close frees the file and the shared strings.
func (b *Book) Close() error { return errors.Join(b.strings.close(), b.content.Close()) }

func openContent(ctx context.Context, fsys storage.FS, info storage.Info) (*content, error) {
	file, err := fsys.Open(ctx, info.Name)
	if err != nil {
		return nil, err
	}
	if info.Stream {
		defer file.Close()
		return spool(fsys, file)
	}

	now, err := file.Info()
	if err == nil && now.Version != info.Version {
		err = fault.New(fault.Data, "%s changed while it was being read; run the query again", info.Name)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &content{ReaderAt: file, Closer: file, size: now.Size}, nil
}

// spool copies a pipe to a scratch file, as an archive is read from its end.
func spool(fsys storage.FS, pipe storage.File) (*content, error) {
	scratch, err := fsys.Scratch()
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(io.NewOffsetWriter(scratch, 0), io.NewSectionReader(pipe, 0, math.MaxInt64))
	if err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	return &content{ReaderAt: scratch, Closer: scratch, size: size}, nil
}

func (b *Book) load(remote bool) error {
	if err := b.listParts(remote); err != nil {
		return err
	}
	if b.parts["mimetype"] != nil && b.parts["content.xml"] != nil {
		return b.refuse("an OpenDocument file (.ods)")
	}

	top, err := b.relationships("")
	if err != nil {
		return err
	}
	main := top.ofKind["officeDocument"]
	if strings.HasSuffix(main, ".bin") {
		return b.refuse("a binary workbook (.xlsb)")
	}
	related, err := b.relationships(main)
	if err != nil {
		return err
	}
	if err := b.walk(main, func(m *markup) { b.readTabs(m, related) }); err != nil {
		return err
	}
	if len(b.Tabs) == 0 {
		return fault.New(fault.Data, "%s has no worksheet", b.name)
	}

	b.strings.part = related.ofKind["sharedStrings"]
	if styles := related.ofKind["styles"]; styles != "" {
		return b.walk(styles, func(m *markup) { b.displays = readDisplays(m) })
	}
	return nil
}

func (b *Book) listParts(remote bool) error {
	const compoundFile = "\xd0\xcf\x11\xe0"
	signature := make([]byte, len(compoundFile))
	_, _ = b.content.ReadAt(signature, 0) // The content remembers a failure.
	switch {
	case b.content.failure != nil:
		return b.content.failure
	case string(signature) == compoundFile:
		return b.refuse("an Excel 97-2003 workbook (.xls) or one that is encrypted with a password")
	case !bytes.HasPrefix(signature, []byte("PK")):
		return fault.New(fault.Data, "%s is not an .xlsx workbook; if it is delimited text, use read_csv(…)", b.name)
	}

	archive, err := zip.NewReader(b.content, b.content.size)
	if err != nil {
		return b.damaged(err)
	}
	readSize := localRead
	if remote {
		readSize = remoteRead
	}
	archive.RegisterDecompressor(zip.Deflate, func(packed io.Reader) io.ReadCloser {
		return flate.NewReader(bufio.NewReaderSize(packed, readSize))
	})

	b.parts = make(map[string]*zip.File, len(archive.File))
	for _, part := range archive.File {
		b.parts[partKey(part.Name)] = part
	}
	return nil
}

// partKey is the same for all ways to write a part's name.
func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (b *Book) refuse(what string) error {
	return fault.New(fault.Data, "%s is %s, which mrsql does not read; save it as a plain .xlsx or as CSV", b.name, what)
}

// damaged returns the error for what went wrong in reading the archive.
func (b *Book) damaged(cause error) error {
	if b.content.failure != nil {
		return b.content.failure
	}
	return fault.New(fault.Data, "%s is cut short, damaged or no workbook: %v", b.name, cause)
}

// openPart returns a part's XML, inside its root element.
func (b *Book) openPart(name string) *markup {
	part := b.parts[partKey(name)]
	if part == nil {
		return &markup{err: errors.New("the part is missing")}
	}
	m := &markup{}
	m.source, m.err = part.Open()
	if !m.child(0) {
		m.fail(errors.New("the part is not XML"))
	}
	return m
}

// finishPart reads the rest of a part, and returns the error that it or an earlier step met.
func (b *Book) finishPart(name string, m *markup) error {
	if err := m.finish(); err != nil {
		return b.damaged(fmt.Errorf("%q: %w", name, err))
	}
	return nil
}

func (b *Book) walk(name string, read func(*markup)) error {
	m := b.openPart(name)
	read(m)
	return b.finishPart(name, m)
}

// relations are the names of the parts that one refers to.
type relations struct {
	ofKind map[string]string
	// otherSheets holds the ids of sheets that have no cells, such as charts.
	otherSheets map[string]bool
	byID        map[string]string
}

// relationships reads those of a part, or for "" those of the archive.
func (b *Book) relationships(part string) (relations, error) {
	folder, file := path.Split(part)
	r := relations{ofKind: map[string]string{}, otherSheets: map[string]bool{}, byID: map[string]string{}}
	err := b.walk(folder+"_rels/"+file+".rels", func(m *markup) {
		for count := 0; m.childNamed(1, "Relationship"); count++ {
			attributes := m.allAttributes()
			id, kind, target := attributes["Id"], path.Base(attributes["Type"]), attributes["Target"]
			if !path.IsAbs(target) {
				target = path.Join(folder, target)
			}
			r.ofKind[kind], r.byID[id], r.otherSheets[id] = target, target, kind != "worksheet"
			if count == mostEntries {
				m.fail(errManyEntries)
			}
		}
	})
	return r, err
}

func (b *Book) readTabs(m *markup, related relations) {
	for m.child(1) {
		switch string(m.name) {
		case "workbookPr":
			if date1904, given := m.allAttributes()["date1904"]; given {
				b.from1904 = isOn(date1904)
			}
		case "calcPr":
			b.recalculates = isOn(m.allAttributes()["fullCalcOnLoad"])
		case "sheets":
			for m.childNamed(2, "sheet") {
				b.addTab(m, related)
			}
		}
	}
}

func (b *Book) addTab(m *markup, related relations) {
	attributes := m.allAttributes()
	id, state := attributes["id"], attributes["state"]
	switch {
	case len(b.Tabs) == mostEntries:
		m.fail(errManyEntries)
	case !related.otherSheets[id]:
		name := unescapeCodes([]byte(attributes["name"]), 0)
		b.Tabs = append(b.Tabs, Tab{Name: string(name), Hidden: state != "" && state != "visible", part: related.byID[id]})
	}
}

func isOn(flag string) bool {
	on, _ := strconv.ParseBool(flag)
	return on
}
