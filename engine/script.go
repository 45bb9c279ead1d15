package engine

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	"mrsql/internal/fault"
	"mrsql/internal/memory"
	"mrsql/internal/types"
	"mrsql/sql"
)

const (
	// briefBytes is the most that trees may take outside the pool for the moment of a check, so that a short query
	// need not wait for it. It is also the most that a visitor's trees may take.
	briefBytes = 1 << 20
	// keptBytes is the most that a request's trees may take while it waits.
	keptBytes = 64 << 10
)

// script is the statements of a request, all of which are known to parse.
type script []step

// step is what is remembered of a statement until its turn comes.
type step struct {
	text   sql.Text
	bytes  int64
	params int
	named  []string
	writes bool
	// describes is set for DESCRIBE and SUMMARIZE.
	describes bool
	// parsed is nil if the statement must be parsed again.
	parsed *sql.Statement
}

func (c *Conn) readScript(ctx context.Context, source string) (script, error) {
	texts, err := sql.Split(source)
	if err != nil {
		return nil, err
	}

	s := make(script, len(texts))
	var total int64
	for i, text := range texts {
		parsed, err := c.parseAhead(ctx, text)
		if err != nil {
			return nil, err
		}

		s[i] = step{text: text, bytes: parsed.Bytes(), params: parsed.Params(), named: parsed.Named(), writes: parsed.Writes()}
		s[i].describes = parsed.Describes()
		total += parsed.Bytes()
		if total <= keptBytes {
			s[i].parsed = parsed
		}
	}
	return s, nil
}

// parseAhead parses a statement before its turn. A long one waits for the memory that it may need.
func (c *Conn) parseAhead(ctx context.Context, text sql.Text) (*sql.Statement, error) {
	if most := text.MostBytes(); most > briefBytes {
		account, err := c.pool.Grant(ctx, memory.Claim{Guarantee: most})
		if err != nil {
			return nil, err
		}
		defer account.Close()
	}
	return text.Parse(c.pool.Capacity())
}

func (s step) parse(limit int64) (*sql.Statement, error) {
	if s.parsed != nil {
		return s.parsed, nil
	}
	return s.text.Parse(limit)
}

// writesFrom reports whether statement i or a later one changes files.
func (s script) writesFrom(i int) bool {
	return slices.ContainsFunc(s[i:], func(step step) bool { return step.writes })
}

// check returns an error unless the request may run the script, and has its parameters.
func (s script) check(r *Request) error {
	for i, param := range r.Params {
		if param.Type.Kind == types.Text && !utf8.ValidString(param.Text) {
			return fault.New(fault.Query, "parameter %d is not UTF-8 text", i+1)
		}
	}
	if r.ReadOnly && s.writesFrom(0) {
		return ErrReadOnly
	}

	wanted := 0
	for _, step := range s {
		wanted += step.params
		for _, name := range step.named {
			if _, isGiven := r.Named[name]; !isGiven {
				return fault.New(fault.Query, "parameter $%s has no value; give it one by name, as --set %[1]s=VALUE does%s",
					name, fault.Suggest(name, slices.Sorted(maps.Keys(r.Named))))
			}
		}
	}
	if wanted != len(r.Params) {
		return fault.New(fault.Query, "the SQL has %s but was given %s; give one parameter for each ?",
			count(int64(wanted), "placeholder"), count(int64(len(r.Params)), "parameter"))
	}
	return nil
}

// failure makes sure that an error of statement i which callers pass over, such as a closed pipe, does not
// hide that changes were left undone.
func (s script) failure(ctx context.Context, i int, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case fault.KindOf(err) == fault.System && s.writesFrom(i+1):
		return fault.New(fault.Resource, "%w; the statements after this one did not run", err)
	default:
		return err
	}
}
