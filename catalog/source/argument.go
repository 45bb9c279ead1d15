package source

import "strings"

// Argument is an option as SQL.
type Argument struct{ Name, Value string }

// Arguments are the options of a call.
type Arguments []Argument

// AddIf adds an option whose value is SQL, if it is wanted.
func (a *Arguments) AddIf(wanted bool, name, value string) {
	if wanted {
		*a = append(*a, Argument{name, value})
	}
}

// AddText adds an option whose value is text, unless that is empty.
func (a *Arguments) AddText(name, text string) { a.AddIf(text != "", name, Quote(text)) }

// AddList adds an option whose value is a list of texts, unless that is nil.
func (a *Arguments) AddList(name string, texts []string) {
	a.AddIf(texts != nil, name, "["+QuoteAll(texts)+"]")
}

// Quote returns a text as an SQL literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// QuoteAll returns texts as SQL literals with commas between them.
func QuoteAll(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return strings.Join(quoted, ", ")
}
