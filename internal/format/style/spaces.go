package style

// spaceAt returns the size of the space at text[at], or 0 if there is none. Spreadsheets also write
// the no-break, figure, thin and narrow no-break spaces.
func spaceAt(text []byte, at int) int {
	switch {
	case at >= len(text):
		return 0
	case text[at] == ' ':
		return 1
	case text[at] < 0xC2:
		return 0
	case hasAt(text, at, "\u00a0"):
		return 2
	case hasAt(text, at, "\u2007"), hasAt(text, at, "\u2009"), hasAt(text, at, "\u202f"):
		return 3
	}
	return 0
}

func hasAt(text []byte, at int, word string) bool {
	return len(text)-at >= len(word) && string(text[at:at+len(word)]) == word
}

func trim(text []byte) []byte {
	for len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	for len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
