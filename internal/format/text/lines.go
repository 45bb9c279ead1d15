package text

import "bytes"

// CountLines returns how many line ends data has.
func CountLines(data []byte) int {
	lines, returns := bytes.Count(data, []byte("\n")), bytes.Count(data, []byte("\r"))
	if lines == 0 || returns == 0 {
		return lines + returns
	}
	return lines + returns - bytes.Count(data, []byte("\r\n"))
}

// LineEnd returns where the first CR or LF at or after from is, or len(data).
func LineEnd(data []byte, from int) int {
	// Looking a little at a time keeps a file that has only one of the two from being searched whole.
	for step := 256; from < len(data); from += step {
		part := data[from:min(from+step, len(data))]
		n := bytes.IndexByte(part, '\n')
		if n >= 0 {
			part = part[:n]
		}
		if r := bytes.IndexByte(part, '\r'); r >= 0 {
			return from + r
		}
		if n >= 0 {
			return from + n
		}
	}
	return len(data)
}

// NextLine returns what follows the first line end at or after from, or len(data).
func NextLine(data []byte, from int) int {
	end := LineEnd(data, from)
	if end+1 < len(data) && data[end] == '\r' && data[end+1] == '\n' {
		end++
	}
	return min(end+1, len(data))
}

// WholeLines returns data up to its last line end. A CR in the last byte is none yet: LF may follow.
func WholeLines(data []byte) []byte {
	n := len(bytes.TrimSuffix(data, []byte("\r")))
	for n > 0 && data[n-1] != '\n' && data[n-1] != '\r' {
		n--
	}
	return data[:n]
}

// TrimFooter returns the end of a text without its last n lines; blank lines do not count.
func TrimFooter(data []byte, n int) []byte {
	for ; n > 0 && len(data) > 0; n-- {
		data = WholeLines(bytes.TrimRight(data, "\r\n \t"))
	}
	return data
}
