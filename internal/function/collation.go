package function

import (
	"strings"

	"mrsql/internal/fault"
)

// Collation is the set of differences that a comparison of texts ignores.
type Collation uint8

const (
	noCase Collation = 1 << iota
	noAccent
)

// ParseCollation reads NOCASE, NOACCENT, or both with a dot between them.
func ParseCollation(name string) (Collation, error) {
	var c Collation
	for part := range strings.SplitSeq(strings.ToLower(name), ".") {
		switch part {
		case "nocase":
			c |= noCase
		case "noaccent":
			c |= noAccent
		default:
			return 0, fault.New(fault.Query, "the collation %s is not supported; there are NOCASE, NOACCENT and NOCASE.NOACCENT",
				quote(name))
		}
	}
	return c, nil
}

func (c Collation) String() string {
	return [...]string{"binary", "nocase", "noaccent", "nocase.noaccent"}[c]
}

func collationFunctions() []Function {
	return []Function{
		{
			Names:     "collate",
			Args:      "text, collation",
			Doc:       "The text, to be compared under a [collation](sql.md#collations); also `text COLLATE NOCASE`.",
			Example:   "'Zoë' collate nocase.noaccent = 'ZOE'",
			Result:    "true",
			overloads: one(takes(tText, tText).gives(tText, withCollation(keepText))),
		},
		{
			Names:     "collation_key",
			Args:      "text, collation",
			Doc:       "What a collation compares in place of the text.",
			Example:   "collation_key('Zoë', 'nocase.noaccent')",
			Result:    "zoe",
			overloads: one(takes(tText, tText).gives(tText, withCollation(collationKey))),
		},
	}
}

func withCollation(choose func(Collation) body) body {
	return specialized(func(c call) (body, error) {
		name, err := c.setting(1, "collation")
		if err != nil {
			return body{}, err
		}
		collation, err := ParseCollation(name)
		return choose(collation), err
	}).safe()
}

func keepText(Collation) body {
	return pieces(func(r row) (int, int) { return 0, len(r.bytes(0)) })
}

func collationKey(c Collation) body {
	if c&noAccent == 0 {
		return texts(lowerCase)
	}
	if c&noCase == 0 {
		return texts(stripAccents)
	}
	var bare []byte
	return texts(func(dst []byte, r row) []byte {
		bare = stripAccents(bare[:0], r)
		return appendLower(dst, stringOf(bare))
	})
}
