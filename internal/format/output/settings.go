package output

import (
	"strings"

	"mrsql/internal/fault"
)

// Settings are the options of a COPY that only some outputs take, by their names in lower case. The output
// that declares a name gives its value a meaning.
type Settings map[string]Setting

// Setting is an option's value as it was written: a text, a list of columns, or nothing.
type Setting struct {
	Text    string
	Columns []string
	// Bare is set if the option's name stood alone.
	Bare bool
}

// Text returns the text of an option, or usual if it was not given.
func (s Settings) Text(name, usual string) (string, error) {
	setting, given := s[name]
	if !given {
		return usual, nil
	}
	if setting.Bare || setting.Columns != nil {
		return "", fault.New(fault.Usage, "the option %s takes a value in single quotes", strings.ToUpper(name))
	}
	return setting.Text, nil
}

// Switch returns whether an option is on, or usual if it was not given.
func (s Settings) Switch(name string, usual bool) (bool, error) {
	setting, given := s[name]
	if !given {
		return usual, nil
	}
	isOn, isSwitch := ParseSwitch(setting.Text)
	if !isSwitch && !setting.Bare {
		return false, fault.New(fault.Usage, "the option %s takes true or false", strings.ToUpper(name))
	}
	return isOn || setting.Bare, nil
}

// ParseSwitch reads one of the words for true and false that COPY takes.
func ParseSwitch(word string) (isOn, isSwitch bool) {
	switch strings.ToLower(word) {
	case "true", "on", "1":
		return true, true
	case "false", "off", "0":
		return false, true
	}
	return false, false
}
