package function

import (
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
	"mrsql/internal/vector"
)

func strftime(moment, format int) body {
	return withCompiled(format, datetime.Compile, func(pattern func(row) (*datetime.Pattern, error)) body {
		return tryTexts(func(dst []byte, r row) ([]byte, error) {
			p, err := pattern(r)
			if err != nil {
				return nil, err
			}
			return p.Append(dst, r.int(moment)), nil
		})
	})
}

// formats are the patterns of strptime, and how an error names them.
type formats struct {
	patterns []*datetime.Pattern
	spelled  []string
}

func compileFormats(texts ...string) (f formats, err error) {
	f.patterns = make([]*datetime.Pattern, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		f.patterns[i], err = datetime.Compile(texts[i])
		f.spelled = append(f.spelled, quote(texts[i]))
	}
	return f, err
}

func compileFormatList(list string) (formats, error) {
	elements := vector.New(tText.Type())
	elements.AppendElements([]byte(list))
	texts := make([]string, elements.Len())
	for i := range texts {
		texts[i] = elements.Text(i)
	}
	return compileFormats(texts...)
}

func strptime(try bool) []overload {
	read := func(compiled func(row) (formats, error)) body {
		return tryWords(func(r row) (int64, error) {
			f, err := compiled(r)
			if err != nil {
				return 0, err
			}
			for _, p := range f.patterns {
				if micros, _, ok := p.Parse(r.bytes(0)); ok {
					return micros, nil
				}
			}
			if try {
				return 0, errNull
			}
			return 0, fault.New(fault.Data, "strptime cannot read %s as %s; try_strptime gives NULL instead",
				quote(r.text(0)), strings.Join(f.spelled, " or "))
		})
	}
	ofTexts := func(s *Signature, _ []Arg) error {
		s.Params[1] = types.ListOf(tText.Type())
		return nil
	}
	return []overload{
		takes(tText, tText).gives(tTimestamp, withCompiled(1, func(text string) (formats, error) { return compileFormats(text) }, read)),
		takes(tText, tList).typed(ofTexts).gives(tTimestamp, withCompiled(1, compileFormatList, read)),
	}
}
