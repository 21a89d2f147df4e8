package agent

import (
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/core/llm"
)

// This file makes text safe and short enough for a prompt.

var sectionTag = regexp.MustCompile(`(?i)<(\s*/?\s*(?:task|steps|page|result|answer|ground_truth)\b|\|)`)

// defuse keeps untrusted text from closing its section, opening another, or spelling a chat template's marker.
func defuse(text string) string { return sectionTag.ReplaceAllString(text, "‹$1") }

// quote makes untrusted text one line of about limit characters at most.
func quote(text string, limit int) string {
	text = defuse(strings.Join(strings.Fields(text), " "))
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit]) + "…"
}

// fit returns as much of the start of a text as budget tokens hold.
func fit(text string, budget int) string {
	if tokens(text) <= budget {
		return text
	}
	end := sort.Search(len(text), func(n int) bool { return tokens(text[:n+1]+"…") > budget })
	return strings.ToValidUTF8(text[:end], "") + "…"
}

// size is how much of a window a request may take, its reply included.
func size(request llm.Request) int {
	total := tokens(request.System) + tokens(request.User) + request.MaxTokens + frameTokens
	for _, part := range request.Samples {
		if total += tokens(part.Text); part.Picture != nil {
			total += pictureTokens
		}
	}
	return total + len(request.Pictures)*pictureTokens
}

// tokens errs on the high side, since models differ: many spend a token on each digit and mark, and more than
// one on a character outside ASCII.
func tokens(text string) int {
	tenths := 0
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			tenths += 5 * utf8.RuneLen(r)
		case unicode.IsLetter(r) || r == ' ':
			tenths += 3
		default:
			tenths += 10
		}
	}
	return (tenths + 9) / 10
}
