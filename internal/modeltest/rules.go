package modeltest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg" // Pictures may be JPEGs.
	"maps"
	"slices"
	"strings"
)

// rules gathers the documented rules that a request breaks.
type rules struct{ broken []string }

func (r *rules) need(kept bool, format string, args ...any) {
	if !kept {
		r.broken = append(r.broken, fmt.Sprintf(format, args...))
	}
}

// only refuses an object's other fields.
func (r *rules) only(fields object, where string, known ...string) {
	for name := range fields {
		r.need(slices.Contains(known, name), "%s has the field %q, which is not permitted", where, name)
	}
}

// picture checks a picture's encoding, type and size, and adds it to the prompt. A limit of 0 is none.
func (r *rules) picture(prompt *Prompt, encoded, mediaType string, maxEncoded int) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	r.need(err == nil, "a picture is not base64")
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	r.need(err == nil && (mediaType == "" || mediaType == "image/"+format), "a picture is not of its type %q", mediaType)
	r.need(maxEncoded == 0 || len(encoded) <= maxEncoded, "a picture takes %d bytes, above the limit of %d", len(encoded), maxEncoded)
	prompt.Pictures, prompt.Sizes = prompt.Pictures+1, append(prompt.Sizes, image.Pt(size.Width, size.Height))
}

// enforce fails the test for the rules that were broken, and returns the error that the API would give.
func (s *Server) enforce(api string, r *rules) (refusal Reply, broken bool) {
	if len(r.broken) == 0 {
		return Reply{}, false
	}
	said := strings.Join(r.broken, "; ")
	s.t.Errorf("modeltest: %s would reject this request: %s", api, said)
	return Reply{Status: 400, Text: said}, true
}

// walk visits a schema and all that are within it, with how many objects and arrays they are inside.
func walk(schema any, depth int, visit func(schema object, depth int)) {
	fields, isObject := schema.(object)
	if !isObject {
		visit(object{}, depth) // true allows as much as {} does
		return
	}
	visit(fields, depth)
	for keyword, deeper := range map[string]int{"properties": 1, "$defs": 0} {
		named, _ := fields[keyword].(object)
		for _, inner := range named {
			walk(inner, depth+deeper, visit)
		}
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf", "prefixItems"} {
		for _, inner := range list(fields[keyword]) {
			walk(inner, depth, visit)
		}
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner, isSchema := fields[keyword].(object); isSchema {
			walk(inner, depth+1, visit)
		}
	}
}

func (r *rules) resolves(root, schema object) {
	if ref, has := schema["$ref"].(string); has {
		defined, _ := root["$defs"].(object)
		r.need(ref == "#" || defined[strings.TrimPrefix(ref, "#/$defs/")] != nil, "the reference %s leads nowhere", ref)
		r.need(len(schema) == 1, "$ref has other keywords beside it: %v", slices.Sorted(maps.Keys(schema)))
	}
}

func decode(schema json.RawMessage) (fields object) {
	_ = json.Unmarshal(schema, &fields) // Anything else breaks the rule that it is an object.
	return fields
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// minCached is the fewest tokens that the providers cache.
const minCached = 1024

// block is a piece of a prompt, in the order in which the provider reads it. A cache entry may end at a mark.
type block struct {
	content string
	picture bool
	mark    bool
}

// account counts a prompt's tokens, those of them that an earlier request cached, and those that it adds.
func (s *Server) account(owner string, blocks []block) (all, read, written int) {
	prefix := owner
	s.locked(func() {
		for _, b := range blocks {
			if prefix += "\x00" + b.content; b.picture {
				all += 800
			} else {
				all += tokens(b.content)
			}
			if b.mark && all >= minCached {
				if s.cache[prefix] {
					read = all
				}
				s.cache[prefix], written = true, all-read
			}
		}
	})
	return all, read, written
}
