package pipe

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"sync"

	"mrsql/internal/fault"
)

// kind says what a frame is.
type kind byte

// The kinds of frame that the parent sends.
const (
	queryFrame      kind = 'Q'
	fetchFrame      kind = 'F'
	cancelFrame     kind = 'C'
	tableFrame      kind = 'T'
	bytesFrame      kind = 'B'
	unregisterFrame kind = 'U'
)

// The kinds of frame that the child sends.
const (
	rowsFrame     kind = 'R'
	doneFrame     kind = 'D'
	errorFrame    kind = 'E'
	noticeFrame   kind = 'N'
	progressFrame kind = 'P'
	wholeFrame    kind = 'W'
	retractFrame  kind = 'X'
)

const (
	prefixBytes = 13
	// bufferBytes is enough for a small frame to take one system call. Larger bodies pass the buffers by.
	bufferBytes = 16 << 10
)

// head has the keys of all kinds of frame.
type head struct {
	SQL   string   `json:"sql,omitempty"`
	Names []string `json:"names,omitempty"`
	Lazy  bool     `json:"lazy,omitempty"`
	Whole bool     `json:"whole,omitempty"`
	Name  string   `json:"name,omitempty"`

	Rows *int64 `json:"rows,omitempty"`

	Kind    string `json:"kind,omitempty"`
	Message string `json:"message,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`

	Stage  int    `json:"stage,omitempty"`
	Stages int    `json:"stages,omitempty"`
	Label  string `json:"label,omitempty"`
	Done   int64  `json:"done,omitempty"`
	Total  int64  `json:"total,omitempty"`
}

// frame is one that has arrived. Its body must be read to the end before the next frame is.
type frame struct {
	kind kind
	id   uint32
	head head
	body *io.LimitedReader
}

func readFrame(r io.Reader) (frame, error) {
	var prefix [prefixBytes]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return frame{}, err
	}
	order := binary.LittleEndian
	f := frame{kind: kind(prefix[0]), id: order.Uint32(prefix[1:])}
	f.body = &io.LimitedReader{R: r, N: int64(order.Uint32(prefix[9:]))}

	text, err := readAll(&io.LimitedReader{R: r, N: int64(order.Uint32(prefix[5:]))})
	if err != nil || len(text) == 0 {
		return f, err
	}
	if err := json.Unmarshal(text, &f.head); err != nil {
		return f, fault.New(fault.Usage, "the head of a frame is not valid: %w", err)
	}
	return f, nil
}

// readAll takes memory only for bytes that do arrive.
func readAll(part *io.LimitedReader) ([]byte, error) {
	if part.N == 0 {
		return nil, nil
	}
	content, err := io.ReadAll(part)
	if err == nil && part.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return content, err
}

// sender writes frames. It is safe for concurrent use.
type sender struct {
	mu  sync.Mutex
	out *bufio.Writer
}

// send writes a frame whose body is the pieces, one after another.
func (s *sender) send(k kind, id uint32, h head, pieces ...[]byte) error {
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	var size int64
	for _, piece := range pieces {
		size += int64(len(piece))
	}
	if size > math.MaxUint32 {
		return fault.New(fault.Resource, "a batch of the result takes over 4GB; select shorter values")
	}

	start := append(make([]byte, 0, prefixBytes+len(text)), byte(k))
	start = binary.LittleEndian.AppendUint32(start, id)
	start = binary.LittleEndian.AppendUint32(start, uint32(len(text)))
	start = binary.LittleEndian.AppendUint32(start, uint32(size))
	start = append(start, text...)

	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.out.Write(start) // Flush has the first error
	for _, piece := range pieces {
		_, _ = s.out.Write(piece)
	}
	return s.out.Flush()
}
