// Package markdown is the format of Markdown tables, which are only written. It is not part of mrsql's Go API, and may change.
package markdown

import (
	"mrsql/catalog/source"
	"mrsql/internal/format/output"
)

// Format is the output markdown.
var Format = source.Format{
	Outputs: []source.Output{
		{Name: "markdown", Extensions: []string{".md", ".markdown"}, MediaType: "text/markdown", NewWriter: output.NewMarkdown},
	},
}
