package source

import (
	"strconv"
	"strings"

	"mrsql/internal/fault"
	"mrsql/internal/format/datetime"
	"mrsql/internal/types"
)

// Option is one `name = value` of read_csv or of a declaration.
type Option struct {
	// Name is in lower case.
	Name string
	// Values holds a single value as text (true and false so spelled), or those of a list or a struct.
	Values []string
	// Keys holds a struct's keys.
	Keys []string
	// Types holds Values read as SQL types, for the options types and columns.
	Types []types.Type
}

// Wrong returns the error for an option that is not as it should be; how completes "option NAME".
func (o Option) Wrong(how string) error {
	return fault.New(fault.Query, "option %s %s", o.Name, how)
}

// Text returns the option's one value.
func (o Option) Text() (string, error) {
	if len(o.Values) != 1 || len(o.Keys) > 0 {
		return "", o.Wrong("takes a single value")
	}
	return o.Values[0], nil
}

// Setter checks an option's value and stores it.
type Setter func(Option) error

// Setters holds the setter of each option by its name.
type Setters map[string]Setter

// SetText returns the setter of an option that is any one value.
func SetText(into *string) Setter {
	return func(o Option) (err error) {
		*into, err = o.Text()
		return err
	}
}

// SetList returns the setter of an option that is one value or a list of them.
func SetList(into *[]string) Setter {
	return func(o Option) error {
		*into = o.Values
		return nil
	}
}

// SetFlag returns the setter of an option that is true or false.
func SetFlag(into *bool) Setter {
	return func(o Option) error {
		on, err := strconv.ParseBool(strings.Join(o.Values, ","))
		if err != nil {
			return o.Wrong("is true or false")
		}
		*into = on
		return nil
	}
}

// SetCount returns the setter of an option that is a whole number, 0 or more.
func SetCount(into *int) Setter {
	return func(o Option) error {
		count, err := strconv.Atoi(strings.Join(o.Values, ","))
		if err != nil || count < 0 {
			return o.Wrong("is a whole number, 0 or more")
		}
		*into = count
		return nil
	}
}

// SetPattern returns the setter of an option that is a pattern of dates or timestamps.
func SetPattern(into *string) Setter {
	return func(o Option) error {
		pattern, err := o.Text()
		if err != nil {
			return err
		}
		if _, err := datetime.Compile(pattern); err != nil {
			return o.Wrong("is not a pattern such as '%d/%m/%Y': " + err.Error())
		}
		*into = pattern
		return nil
	}
}

// NoteGiven returns the setter that also sets given, for an option whose zero value differs from its absence.
func (set Setter) NoteGiven(given *bool) Setter {
	return func(o Option) error {
		*given = true
		return set(o)
	}
}
