package text

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

var errHole = errors.New("zeros stand between two members")

// gzipMembers reads the members of a gzip stream as one text. Zeros may follow the last, as tapes
// and block devices pad files with them.
type gzipMembers struct {
	stored *bufio.Reader
	member *gzip.Reader
}

func newGzipMembers(stored *bufio.Reader) (*gzipMembers, error) {
	member, err := gzip.NewReader(stored)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	return &gzipMembers{stored: stored, member: member}, nil
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if n > 0 {
			return n, nil
		}
		if err := g.nextMember(); err != nil {
			return 0, err
		}
	}
}

// nextMember returns io.EOF after the last.
func (g *gzipMembers) nextMember() error {
	next, err := g.stored.Peek(1)
	if err != nil {
		return err
	}
	if next[0] == 0 {
		return g.skipPadding()
	}

	if err := g.member.Reset(g.stored); err != nil {
		return err
	}
	g.member.Multistream(false)
	return nil
}

// skipPadding reads zeros up to io.EOF. Zeros before more data may be a member that a crash wiped out.
func (g *gzipMembers) skipPadding() error {
	for {
		next, err := g.stored.ReadByte()
		if err != nil {
			return err
		}
		if next != 0 {
			return errHole
		}
	}
}
