package llm

import (
	"encoding/json"
	"regexp"
	"strings"

	"errand/core/problem"
)

var (
	thoughtStart = regexp.MustCompile(`<think(ing)?>`)
	thoughtEnd   = regexp.MustCompile(`</think(ing)?>`)
)

// readReply turns a model's output into a Reply.
func readReply(text string, cutOff bool, usage Usage) (Reply, error) {
	reply := Reply{JSON: findObject(text), Usage: usage}
	switch {
	case cutOff:
		return Reply{Usage: usage}, problem.New(CodeCutOff, "The model's reply was cut off because it was too long.", "Try again, or choose a more capable model.")
	case reply.JSON == nil:
		return reply, problem.New(CodeBadReply, "The model's reply was not in the form that Errand asked for.", "Try again, or choose a more capable model.")
	}
	return reply, nil
}

// findObject returns the JSON object in text, past any reasoning, code fence or preamble. Reasoning often
// holds drafts of the reply, which must not be taken for it.
func findObject(text string) json.RawMessage {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "```") {
		if end := thoughtEnd.FindStringIndex(text); end != nil {
			text = text[end[1]:]
		} else if thoughtStart.MatchString(text) {
			return nil
		}
	}
	start := strings.IndexByte(text, '{')
	var object json.RawMessage
	if start < 0 || json.NewDecoder(strings.NewReader(text[start:])).Decode(&object) != nil {
		return nil
	}
	return object
}
