package dom

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// This file says when a label has only been reworded. It errs towards "no": a stop costs a minute, and a
// wrong click may not be undone.

var (
	// filler changes nothing wherever it is added.
	filler = setOf("a an the my your their our this these selected now please here yes")
	// asking words turn a label into a request, as in "Enter email"; "changes" is what any Save saves.
	asking = setOf("enter type choose select changes")
	// turning changes what a control does, or whose field it is.
	turning = setOf(`all every everyone everything others other rest not no don't never without except only and or then as to for from
		later again another new next previous last first middle old current confirm repeat second alternative additional backup
		draft copy duplicate template test preview permanently forever force anyway bulk more less off on up down out in
		billing shipping delivery home work min max minimum maximum start end history settings options log list help code`)
	// grave verbs do what is hard to undo, so what they apply to may not change.
	grave = setOf(`delete remove erase discard destroy clear reset revoke cancel close deactivate disable block archive trash
		pay buy purchase order transfer refund publish share send approve reject decline unsubscribe subscribe upgrade`)
	// sendable is what "Send" or "Publish" may come to name without meaning anything else.
	sendable = setOf("message form request email reply enquiry inquiry feedback invite invitation post comment")

	// lightVerb only introduces the word that matters.
	lightVerb = regexp.MustCompile(`^(put on|mark as|move to|go to|click to) `)

	synonyms = [][]string{
		{"sign in", "log in", "login", "log on", "signin"},
		{"sign out", "log out", "logout"},
		{"next", "continue", "next step", "proceed"},
		{"back", "previous", "go back"},
		{"submit", "send"},
		{"save", "update", "save changes", "apply changes"},
		{"search", "find"},
		{"email", "email address"},
		{"phone", "telephone", "phone number", "telephone number"},
		{"zip", "zip code", "postcode", "post code", "postal code"},
		{"city", "town", "town or city", "city or town", "town city"},
		{"street", "street address", "address", "address line 1"},
		{"company", "organisation", "organization", "company name"},
		{"message", "your message", "comments"},
		{"last name", "surname", "family name"},
		{"first name", "given name", "forename"},
		{"username", "user name"},
		{"quantity", "qty"},
		{"from", "start", "start date", "from date"},
		{"to", "until", "end", "end date", "to date"},
		{"add to cart", "add to basket", "add to bag"},
	}
)

// synonymous reports whether two labels are the same words spaced differently, or words for the same thing.
func synonymous(a, b []string) bool {
	if glued := strings.Join(a, ""); len(a) != len(b) && glued == strings.Join(b, "") && !strings.ContainsAny(glued, "0123456789") {
		return true
	}
	return slices.ContainsFunc(synonyms, func(group []string) bool {
		return slices.Contains(group, strings.Join(a, " ")) && slices.Contains(group, strings.Join(b, " "))
	})
}

// reworded reports whether one label is the other with a few harmless words added. known holds the words
// that stood around the element when it was recorded: naming those again adds no new meaning.
func reworded(was, now string, known map[string]bool) bool {
	short, long := wordsOf(lightVerb.ReplaceAllString(fold(was), "")), wordsOf(lightVerb.ReplaceAllString(fold(now), ""))
	if synonymous(short, long) {
		return true
	}
	// "More actions for Signup" only spells out the row that the button always stood in.
	if i := slices.IndexFunc(long, func(word string) bool { return word == "for" || word == "of" }); i > 0 && i < len(long)-1 &&
		!slices.ContainsFunc(long[i+1:], func(word string) bool { return !known[singular(word)] }) {
		long = long[:i]
	}
	plain := func(words []string) []string {
		if rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return filler[word] }); len(rest) > 0 {
			return rest
		}
		return words
	}
	if short, long = plain(short), plain(long); len(short) > len(long) {
		short, long = long, short
	}
	var added []string
	rest := short
	for i, word := range long {
		if len(rest) > 0 && word == rest[0] {
			rest = rest[1:]
		} else if i > 0 && len(rest) > 0 && i+1 < len(long) && long[i+1] == rest[0] && (word == "as" || word == "to" || word == "of") {
			continue // "Export as CSV" only joins the same words.
		} else if namesRow := known[singular(word)] && !grave[word] && !turning[word]; !filler[word] && !asking[word] && !namesRow {
			added = append(added, word)
		}
	}
	if len(short) == 0 || len(rest) > 0 || len(added) > 2 {
		return false
	}
	careful := slices.ContainsFunc(short, func(word string) bool { return grave[word] })
	return !slices.ContainsFunc(added, func(word string) bool {
		if turning[word] || strings.ContainsFunc(word, unicode.IsDigit) || strings.HasSuffix(word, "'s") {
			return true
		}
		if grave[word] && (word == long[0] || word != "order") {
			return true
		}
		harmless := known[singular(word)] || sendable[word] && (short[0] == "send" || short[0] == "publish")
		return careful && !harmless
	})
}

var (
	counter = regexp.MustCompile(`\(?\d+ ?/ ?\d+\)?`)
	// coaxing words tell a person how to fill a field in.
	coaxing = setOf("search find for drop drag browse upload attach add pick write click to or by")
)

// relabelled is reworded for a field, whose label may grow into a sentence. Where the server still knows the
// field by the same name, any words may be added that do not make it another field.
func relabelled(was, now string, sameField bool) bool {
	short, long := wordsOf(counter.ReplaceAllString(was, "")), wordsOf(counter.ReplaceAllString(now, ""))
	if len(short) > len(long) {
		short, long = long, short
	}
	short = slices.DeleteFunc(short, func(word string) bool { return filler[word] })
	for i, word := range long {
		if owner := strings.TrimSuffix(word, "'s"); slices.Contains(short, owner) {
			long[i] = owner
		}
	}
	return len(short) > 0 && !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) }) &&
		!slices.ContainsFunc(long, func(word string) bool {
			if slices.Contains(short, word) || filler[word] || asking[word] || coaxing[word] && (sameField || word != "to" && word != "or") {
				return false
			}
			return !sameField || turning[word] && word != "and" || strings.ContainsFunc(word, unicode.IsDigit) || strings.HasSuffix(word, "'s")
		})
}

// rephrased reports whether two instructions, such as "Drop a file here or click to browse", differ only in harmless words.
func rephrased(was, now string) bool {
	a, b := wordsOf(was), wordsOf(now)
	differing := slices.DeleteFunc(slices.Concat(a, b), func(word string) bool { return slices.Contains(a, word) && slices.Contains(b, word) })
	return min(len(a), len(b)) >= 5 && !slices.ContainsFunc(differing, func(word string) bool { return !coaxing[word] && !filler[word] && !asking[word] })
}
