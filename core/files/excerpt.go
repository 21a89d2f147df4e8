package files

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file chooses what to show of a text that is too long. All sizes are in characters.

// chunkSize is the length of the pieces that a text without pages is searched in.
const chunkSize = 2000

// Length counts characters.
func Length(text string) int { return utf8.RuneCountInString(text) }

// Head returns the first characters of a text.
func Head(text string, size int) string {
	for at := range text {
		if size--; size < 0 {
			return text[:at]
		}
	}
	return text
}

// Part returns at most size characters from a position on, ending with a whole line where it can.
// next is where the rest begins, or 0 when there is none.
func Part(text string, from, size int) (part string, next int) {
	rest := text[len(Head(text, from)):]
	if part = Head(rest, max(size, 1)); len(part) == len(rest) {
		return part, 0
	}
	for _, end := range []string{"\n", " "} {
		if at := strings.LastIndex(part, end); at > len(part)/2 {
			part = part[:at+1]
			break
		}
	}
	return part, from + Length(part)
}

// pieces returns the pages, or else the chunks, each under a line that says where it is.
func (d Document) pieces() (pieces []string) {
	if d.Paged {
		for i, page := range d.Pages {
			pieces = append(pieces, fmt.Sprintf("--- Page %d ---\n%s\n", i+1, cmp.Or(page, "(No text: this page is blank or a picture.)")))
		}
		return pieces
	}
	for rest, at := d.Text(), 0; rest != ""; {
		chunk, next := Part(rest, 0, chunkSize)
		pieces = append(pieces, fmt.Sprintf("--- From character %d ---\n%s\n", at, chunk))
		rest, at = rest[len(chunk):], at+next
	}
	return pieces
}

// Selection is some of a document's pages or chunks, in their order.
type Selection struct {
	Text      string
	Shown, Of int
	// Matching counts the pieces that hold a term, shown or not.
	Matching int
}

// choose fills a budget with the first piece and the best of those that score.
func choose(pieces []string, scores []float64, budget int) Selection {
	var order []int
	selection := Selection{Of: len(pieces)}
	for i, score := range scores {
		if score > 0 {
			selection.Matching++
		}
		if score > 0 && i > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	kept := make([]string, len(pieces))
	keep := func(i, most int) {
		if kept[i] = pieces[i]; Length(pieces[i]) > most {
			const cut = "… (cut short)\n"
			kept[i] = Head(pieces[i], most-len(cut)) + cut
		}
		budget -= Length(kept[i])
		selection.Shown++
	}
	if len(order) > 0 {
		keep(0, budget/3) // The opening must leave room for what was sought.
	} else if len(pieces) > 0 {
		keep(0, budget)
	}
	for rank, i := range order {
		if rank == 0 || Length(pieces[i]) <= budget {
			keep(i, budget)
		}
	}
	selection.Text = strings.Join(kept, "")
	return selection
}

// rarity weighs a word by how few of the pieces have it.
func rarity(having, of int) float64 { return math.Log(float64(of+1) / float64(having)) }

// Distinctive returns the first page, and those whose words the others lack.
func (d Document) Distinctive(budget int) Selection {
	having := map[string]int{}
	words := make([][]string, len(d.Pages))
	for i, page := range d.Pages {
		words[i] = strings.FieldsFunc(strings.ToLower(page), func(r rune) bool { return !unicode.IsLetter(r) })
		slices.Sort(words[i])
		words[i] = slices.Compact(words[i])
		for _, word := range words[i] {
			having[word]++
		}
	}
	scores := make([]float64, len(d.Pages))
	for i := range words {
		for _, word := range words[i] {
			scores[i] += rarity(having[word], len(d.Pages))
		}
	}
	return choose(d.pieces(), scores, budget)
}

// Matching returns the opening, and the pages or chunks that best match some terms. A term of several words
// counts most where it stands whole.
func (d Document) Matching(terms []string, budget int) Selection {
	fold := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
	pieces := d.pieces()
	folded := make([]string, len(pieces))
	for i, piece := range pieces {
		_, body, _ := strings.Cut(piece, "\n")
		folded[i] = fold(body)
	}
	scores := make([]float64, len(pieces))
	score := func(term string, weight float64) {
		counts, having := make([]int, len(pieces)), 0
		for i, piece := range folded {
			if counts[i] = strings.Count(piece, term); counts[i] > 0 {
				having++
			}
		}
		for i, count := range counts {
			if count > 0 {
				scores[i] += weight * rarity(having, len(pieces)) * (1 + math.Log(float64(count))/4)
			}
		}
	}
	for _, term := range terms {
		if term = fold(term); term != "" {
			score(term, 1)
		}
		for word := range strings.FieldsSeq(term) {
			if word != term && len(word) > 3 {
				score(word, 0.25)
			}
		}
	}
	return choose(pieces, scores, budget)
}
