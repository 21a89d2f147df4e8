package guard

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// WeakBelow is the length under which a secret can turn up in other text by chance.
	WeakBelow = 8
	// shortestPart bounds the beginnings of a secret that are masked where Errand cut a quotation short.
	shortestPart = 6
)

// inFileName matches what a browser replaces in the name of a download.
var inFileName = regexp.MustCompile(`[~*":<>?/\\|]`)

// Masked is what stands for a secret in text, and how a model asks for one to be typed.
func Masked(name string) string { return "<secret>" + name + "</secret>" }

// hidden is one value that is masked.
type hidden struct {
	name, value string
	// exact are its spellings. loose are those that are sought whatever their case and spacing.
	exact, loose []string
}

func hide(name, value string) hidden {
	h := hidden{name: name, value: value}
	query := url.QueryEscape(value)
	quoted, _ := json.Marshal(value) // A string always encodes.
	h.exact = []string{
		value, query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(value), html.EscapeString(value),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query), // Browsers differ from Go on two characters.
		inFileName.ReplaceAllString(value, "_"),
		string(quoted[1 : len(quoted)-1]), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
	}
	for _, spared := range []string{"!$%&'()*+,-./:;=?@[\\]^_`{|}~", "!#$%&()*+,-./:;=?@[\\]^_`{|}~", "!$%&'()*+,-./:;=@[]_|~", "!'()*-._~"} {
		h.exact = append(h.exact, escapeAllBut(value, spared))
	}
	if folded, _ := fold(value); len(folded) >= WeakBelow {
		for _, spelling := range slices.Concat(h.exact, []string{hex.EncodeToString([]byte(value))}) {
			folded, _ := fold(spelling)
			h.loose = append(h.loose, folded)
		}
		// Within longer text, a value's Base64 depends on where it begins.
		for shift := range 3 {
			code := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), value...))
			code = code[(shift*8+5)/6 : (shift+len(value))*8/6]
			h.exact = append(h.exact, code, strings.NewReplacer("+", "-", "/", "_").Replace(code))
		}
	} else if len(value) > shortestPart {
		h.exact = append(h.exact, strings.ToLower(value)) // Errand itself lower-cases names.
	}
	slices.Sort(h.exact)
	slices.Sort(h.loose)
	h.exact, h.loose = slices.Compact(h.exact), slices.Compact(h.loose)
	return h
}

// escapeAllBut spells a value as a browser does in one part of an address.
func escapeAllBut(value, spared string) string {
	var out strings.Builder
	for _, b := range []byte(value) {
		if r := rune(b); b < 0x7f && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(spared, r)) {
			out.WriteByte(b)
		} else {
			out.WriteString("%" + strings.ToUpper(hex.EncodeToString([]byte{b})))
		}
	}
	return out.String()
}

// fold drops case, spacing and invisible characters. from gives, for each byte of the result, where it came from.
func fold(text string) (folded string, from []int) {
	var out strings.Builder
	from = make([]int, 0, len(text))
	for i, r := range text {
		if r <= ' ' || r > '~' && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r)) {
			continue
		}
		size, _ := out.WriteRune(unicode.ToLower(r))
		for range size {
			from = append(from, i)
		}
	}
	return out.String(), from
}

// Span is where a text shows a secret, in bytes.
type Span struct {
	From, To int
	name     string
}

func each(text, sought string, found func(from, to int)) {
	for at := 0; ; {
		i := strings.Index(text[at:], sought)
		if i < 0 {
			return
		}
		found(at+i, at+i+len(sought))
		at += i + len(sought)
	}
}

// Spans finds the secrets in a text, in order. Where two overlap, the first takes in the second.
func (g *Guard) Spans(text string) []Span {
	g.mu.Lock()
	all := g.hidden
	g.mu.Unlock()
	if len(all) == 0 {
		return nil
	}
	var spans, masked []Span
	folded, origin := fold(text)
	for _, h := range all {
		add := func(from, to int) { spans = append(spans, Span{from, to, h.name}) }
		each(text, Masked(h.name), func(from, to int) { masked = append(masked, Span{From: from, To: to}) })
		for _, spelling := range h.exact {
			each(text, spelling, add)
		}
		for _, spelling := range h.loose {
			each(folded, spelling, func(from, to int) {
				last := origin[to-1]
				add(origin[from], last+len(string([]rune(text[last:min(len(text), last+4)])[0])))
			})
		}
		each(text, "…", func(cut, to int) {
			for n := min(cut, len(h.value)); n >= shortestPart; n-- {
				if strings.HasSuffix(text[:cut], h.value[:n]) {
					add(cut-n, to)
					return
				}
			}
		})
	}
	// Text is masked more than once, so what masking wrote must come through unchanged.
	spans = slices.DeleteFunc(spans, func(s Span) bool {
		return slices.ContainsFunc(masked, func(m Span) bool { return s.From >= m.From && s.To <= m.To })
	})
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.From < merged[last].To {
			merged[last].To = max(merged[last].To, s.To)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// Mask replaces every secret in text with <secret>name</secret>. Whatever is stored, shown or sent to a
// model passes through it.
func (g *Guard) Mask(text string) string {
	spans := g.Spans(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	at := 0
	for _, s := range spans {
		out.WriteString(text[at:min(s.From, len(text))] + Masked(s.name))
		at = min(s.To, len(text))
	}
	return out.String() + text[at:]
}

// Masking counts the values that are masked. It only grows.
func (g *Guard) Masking() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.hidden)
}

// Unmask undoes Mask, for comparing stored text with a page. Its result must never leave Errand.
func (g *Guard) Unmask(text string) string {
	if !strings.Contains(text, "<secret>") {
		return text
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.hidden {
		text = strings.ReplaceAll(text, Masked(h.name), h.value)
	}
	return text
}

// Hide masks, as a secret's, another value that gives it away.
func (g *Guard) Hide(name, value string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.mask(name, value)
}

// mask masks a value from now on, under this name rather than any earlier one. It needs g.mu.
func (g *Guard) mask(name, value string) {
	if value != "" && !slices.ContainsFunc(g.hidden, func(h hidden) bool { return h.name == name && h.value == value }) {
		g.hidden = append([]hidden{hide(name, value)}, g.hidden...)
	}
}
