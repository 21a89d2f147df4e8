package dom

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/core/cdp"
	"errand/core/script"
)

// numberLike matches page text that could pass for a control's number.
var numberLike = regexp.MustCompile(`\[(\d+)\]`)

// Description is a page as a model sees it.
type Description struct {
	URL   string
	Title string

	rows         []row
	above, below float64
}

type row struct {
	text   string
	number int
	away   int
}

type frameLines struct {
	doc   *cdp.Document
	lines []line
}

type renderer struct {
	numbers  *numbering
	mask     func(string) string
	withheld func(*cdp.Document) bool
	frames   map[Ref]frameLines
	rows     []row
}

func (r *renderer) plain(text string) string {
	return numberLike.ReplaceAllString(r.mask(text), "($1)")
}

func (r *renderer) render(frame frameLines, indent string, away int) {
	for _, l := range frame.lines {
		here := row{text: indent, away: away + l.Away}
		switch {
		case l.Kind == "frame":
			if inner := r.frames[Ref{frame.doc, l.ID}]; len(inner.lines) > 0 && r.withheld != nil && r.withheld(inner.doc) {
				here.number = r.numbers.of(Ref{Document: inner.doc})
				here.text += fmt.Sprintf("[%d] frame %q from %s (click it to ask to see it)", here.number, r.plain(l.Text), r.plain(Host(inner.doc.URL())))
				r.rows = append(r.rows, here)
			} else if len(inner.lines) > 0 {
				here.text += strings.TrimSuffix("frame "+strconv.Quote(r.plain(l.Text)), ` ""`) + ":"
				r.rows = append(r.rows, here)
				r.render(inner, indent+"  ", here.away)
			}
			continue
		case l.Kind != "":
			here.number = r.numbers.of(Ref{frame.doc, l.ID})
			r.numbers.said.Store(here.number, &script.Target{Kind: l.Kind, Name: l.Text})
			here.text += fmt.Sprintf("[%d] %s", here.number, r.control(l))
		case strings.Trim(l.Text, " |") == "":
			continue
		case l.Heading:
			here.text += "# " + r.plain(l.Text)
		default:
			here.text += r.plain(strings.Trim(l.Text, " |"))
		}
		r.rows = append(r.rows, here)
	}
}

func (r *renderer) control(l line) string {
	parts := []string{l.Kind}
	if l.Text != "" {
		parts = append(parts, strconv.Quote(r.plain(l.Text)))
	}
	if l.Value != "" {
		parts = append(parts, "value="+strconv.Quote(abridge(r.plain(l.Value))))
	}
	parts = slices.Concat(parts, l.States, r.attributes(l))
	if len(l.Options) > 0 {
		parts = append(parts, "options: "+r.plain(strings.Join(l.Options, " | ")))
	}
	return strings.Join(parts, " ")
}

// abridge keeps both ends of a long value, since the end is where typing goes on.
func abridge(value string) string {
	const head, tail = 250, 100
	letters := []rune(value)
	if len(letters) <= head+tail+50 {
		return value
	}
	return fmt.Sprintf("%s…(%d more characters)…%s", string(letters[:head]), len(letters)-head-tail, string(letters[len(letters)-tail:]))
}

// Fit returns the description in at most maxChars bytes (0 means any length), and the numbers in it.
// It drops the lines furthest from the viewport first, and says that it did.
func (d *Description) Fit(maxChars int) (text string, numbers []int) {
	const cutNote = "(Some of the page is left out. Scroll to see it.)"
	var head, foot string
	if d.above >= 0.1 {
		head = fmt.Sprintf("(%.1f screens above)\n", d.above)
	}
	if d.below >= 0.1 {
		foot = fmt.Sprintf("(%.1f screens below)\n", d.below)
	}
	size := len(head) + len(foot)
	order := make([]int, len(d.rows))
	for i, r := range d.rows {
		order[i], size = i, size+len(r.text)+1
	}
	dropped := map[int]bool{}
	if maxChars > 0 && size > maxChars {
		foot += cutNote
		size += len(cutNote)
		// At the same distance, text goes before controls, and long text first.
		weight := func(r row) int {
			if r.number > 0 {
				return 0
			}
			return 1 + len(r.text)/100
		}
		slices.SortFunc(order, func(a, b int) int {
			return cmp.Or(d.rows[b].away-d.rows[a].away, weight(d.rows[b])-weight(d.rows[a]), b-a)
		})
		for _, i := range order {
			if size <= maxChars {
				break
			}
			dropped[i], size = true, size-len(d.rows[i].text)-1
		}
	}
	var out strings.Builder
	out.WriteString(head)
	for i, r := range d.rows {
		if dropped[i] {
			continue
		}
		out.WriteString(r.text + "\n")
		if r.number > 0 {
			numbers = append(numbers, r.number)
		}
	}
	return strings.TrimSuffix(out.String()+foot, "\n"), numbers
}
