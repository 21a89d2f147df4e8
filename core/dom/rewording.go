package dom

import (
	"slices"
	"strings"
	"unicode"
)

// This file says when a label has only been reworded. It errs towards "no": a stop costs a minute, and a
// wrong click may not be undone.

var (
	// filler changes nothing wherever it is added.
	filler = setOf("a an the my your their our this these selected now please here")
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
		{"zip", "zip code", "postcode", "postal code"},
		{"last name", "surname", "family name"},
		{"first name", "given name", "forename"},
		{"username", "user name"},
		{"quantity", "qty"},
		{"add to cart", "add to basket", "add to bag"},
	}
)

// reworded reports whether one label is the other with a few harmless words added. known holds the words
// that stood around the element when it was recorded: naming those again adds no new meaning.
func reworded(was, now string, known map[string]bool) bool {
	short, long := wordsOf(was), wordsOf(now)
	for _, group := range synonyms {
		if slices.Contains(group, strings.Join(short, " ")) && slices.Contains(group, strings.Join(long, " ")) {
			return true
		}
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
	for _, word := range long {
		if len(rest) > 0 && word == rest[0] {
			rest = rest[1:]
		} else if !filler[word] && !asking[word] {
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
