package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"

	"mrsql/internal/memory"
	"mrsql/internal/storage"
)

// Mark is the byte order mark, as it stands in any file's text.
const Mark = "\ufeff"

// longestMark is the size of a byte order mark in UTF-32.
const longestMark = 4

// Source is a file, and how its text is stored.
type Source struct {
	// Name is what the storage opens and what messages say.
	Name string
	// These are from storage.Info. A file of another Version, if one is set, is refused unless it has only grown.
	Size              int64
	Remote, Packed    bool
	Version, Identity string
	// Fingerprint is a hash of both ends of a local file, which an append leaves as they are.
	Fingerprint uint64
	// Compression is "" or one such as Gzip. Window is the memory that the start of the stream asks of its decoder.
	Compression string
	Window      int64
	// Encoding is "" for UTF-8, or a name that CheckEncoding accepts.
	Encoding string
}

// Seekable reports whether any part of the text can be read at its own offset in the file, without what comes before.
func (s Source) Seekable() bool { return s.Compression == "" && s.Encoding == "" && !s.Packed }

// Describe returns how a file is stored, and a reader for the start of its text; see Decode. The
// text ends where the file ends now, even if that grows. Close leaves the file open. About
// head bytes of the text will be read.
func Describe(file storage.File, head int, encoding string, account *memory.Account) (io.ReadCloser, Source, error) {
	info, err := file.Info()
	if err != nil {
		return nil, Source{}, err
	}
	size := info.Size
	if info.Stream {
		size = math.MaxInt64
	}

	// Finding the compression and the encoding takes several small reads, which one request can serve with the head.
	buffered := int64(4 << 10)
	if info.Remote {
		buffered = max(buffered, int64(head))
	}
	stored := bufio.NewReaderSize(io.NewSectionReader(file, 0, size), int(min(size, buffered)))
	text, source, err := Decode(stored, info.Name, encoding, account)
	if err != nil {
		return nil, Source{}, err
	}

	source.Size, source.Remote, source.Packed = info.Size, info.Remote, info.Packed
	source.Version, source.Identity = info.Version, info.Identity
	if info.Remote || info.Stream || info.Packed {
		return text, source, nil
	}
	source.Fingerprint, err = source.fingerprint(file)
	if err != nil {
		return nil, Source{}, errors.Join(err, text.Close())
	}
	return text, source, nil
}

// Decode returns how the bytes in r are stored, and a reader for the start of their text. Their first
// tell the compression, and a byte order mark tells the encoding before the given name does. Errors of
// reading name the file. Close leaves r open.
func Decode(r io.Reader, name, encoding string, account *memory.Account) (io.ReadCloser, Source, error) {
	source := Source{Name: name}
	head, r, err := peek(r, signatureSize)
	if err != nil {
		return nil, source, err
	}
	source.Compression = compressionOf(string(head))

	// Several files are sampled at once, and the start of a text cannot refer far back.
	room := min(account.Limit()/8, 2*DefaultMaxRecord)
	content, err := decompress(r, source, account, room)
	if err != nil {
		return nil, source, err
	}

	head, r, err = peek(content, longestMark)
	if err == nil {
		source.Encoding, err = chooseEncoding(head, encoding)
	}
	if err != nil {
		return nil, source, errors.Join(err, content.Close())
	}
	if stream, is := content.(*compressed); is {
		source.Window = stream.window()
	}

	text, err := transcode(readCloser{r, content}, source.Encoding)
	return text, source, err
}

// Text returns all the text of the bytes in r, which are stored as s says. Close leaves r open.
func (s Source) Text(r io.Reader, account *memory.Account) (io.ReadCloser, error) {
	content, err := decompress(r, s, account, account.Limit()/4*3)
	if err != nil {
		return nil, err
	}
	return transcode(content, s.Encoding)
}

// Fill reads into the spare capacity of buffer, until that is full or there is an error. Unlike
// io.ReadFull it gives io.EOF at the end, which no failure of r can be taken for.
func Fill(buffer []byte, r io.Reader) (_ []byte, err error) {
	for n := 0; err == nil && len(buffer) < cap(buffer); buffer = buffer[:len(buffer)+n] {
		n, err = r.Read(buffer[len(buffer):cap(buffer)])
	}
	return buffer, err
}

// peek returns the first n bytes of r, and a reader of all.
func peek(r io.Reader, n int64) ([]byte, io.Reader, error) {
	head, err := io.ReadAll(io.LimitReader(r, n))
	return head, io.MultiReader(bytes.NewReader(head), r), err
}

type readCloser struct {
	io.Reader
	io.Closer
}
