package fault

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Hidden stands where a URL's user and password, or its query, were.
const Hidden = "…"

var (
	// urlInText matches a URL up to its closing quote or, if it has no quotes, up to a space.
	urlInText = regexp.MustCompile(`(?i)'https?://(?:[^'\n]|'')*|"https?://[^"\n]*|https?://[^\s'"]*`)
	// urlParts matches the scheme, the user and password, the host and path, and the query. What follows
	// a colon and is no port is a password, even if it has a slash or was cut off before its @.
	urlParts = regexp.MustCompile(`(?s)^(.*?://)(?:([^/?]*|[^/?:\[]*:\d*[^\d/?#].*)@|([^/?:\[]*:\d*[^\d/?#,.;:)\s][^/?]*)$)?` +
		`([^?]*)(?:\?(.*))?$`)
)

// HideSecrets returns a URL with what hide makes of its user and password, and of its query.
func HideSecrets(url string, hide func(secret string) string) string {
	parts := urlParts.FindStringSubmatch(url)
	if parts == nil {
		return url
	}
	shown, user, cutOff, place, query := parts[1], parts[2], parts[3], parts[4], parts[5]
	if user != "" {
		shown += hide(user) + "@"
	}
	if cutOff != "" {
		shown += hide(cutOff)
	}
	shown += place
	if query != "" {
		return shown + "?" + hide(query)
	}
	if strings.HasSuffix(url, "?") {
		return shown + "?"
	}
	return shown
}

// Redact hides the secrets of every URL in a text.
func Redact(text string) string {
	return hideInText(text, func(secret string) string {
		if strings.HasPrefix(secret, Hidden) {
			return secret
		}
		return Hidden
	})
}

// Mask is Redact that puts a star for each character, so that the others keep their columns.
func Mask(text string) string {
	return hideInText(text, func(secret string) string { return strings.Repeat("*", utf8.RuneCountInString(secret)) })
}

func hideInText(text string, hide func(secret string) string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText.ReplaceAllStringFunc(text, func(url string) string { return HideSecrets(url, hide) })
}
