package datetime

import (
	"strings"

	"mrsql/internal/fault"
)

// Pattern is a compiled strptime or strftime format. It is safe for concurrent use.
type Pattern struct {
	steps []step
}

// step is one code, or one literal byte.
type step struct {
	code, literal byte
	unpadded      bool
}

// codes are the letters that may follow %, other than the shorthands.
const codes = "aAbBdefgGHIjmMnpSuUVwWyYzZ"

var shorthands = map[byte]string{
	'c': "%Y-%m-%d %H:%M:%S", 'x': "%Y-%m-%d", 'F': "%Y-%m-%d", 'X': "%H:%M:%S", 'T': "%H:%M:%S",
	'R': "%H:%M", 'D': "%m/%d/%y", 'h': "%b",
}

// Compile reads a format such as %d.%m.%Y %H:%M.
func Compile(pattern string) (*Pattern, error) {
	p := &Pattern{}
	if !p.add(pattern) {
		return nil, fault.New(fault.Query,
			"the format '%s' has a %% that is not followed by a known code, as in '%%Y-%%m-%%d %%H:%%M:%%S'",
			pattern)
	}
	return p, nil
}

func (p *Pattern) add(pattern string) bool {
	c := cursor{text: []byte(pattern)}
	for ; c.at < len(pattern); c.at++ {
		if !c.accept('%') || c.peek() == '%' {
			p.steps = append(p.steps, step{literal: c.peek()})
			continue
		}
		unpadded := c.accept('-')
		if long, ok := shorthands[c.peek()]; ok {
			p.add(long)
			continue
		}
		if strings.IndexByte(codes, c.peek()) < 0 {
			return false
		}
		p.steps = append(p.steps, step{code: c.peek(), unpadded: unpadded})
	}
	return true
}

// HasTime reports whether the pattern has a code for a time of day.
func (p *Pattern) HasTime() bool {
	for _, s := range p.steps {
		if strings.IndexByte("HIMSfgnp", s.code) >= 0 {
			return true
		}
	}
	return false
}
