package dom

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// This file says when two texts mean the same. Counts and dates may differ; identifiers and amounts may not.

const (
	month   = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	weekday = `(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? )?`
	day     = `\d{1,2}(?:st|nd|rd|th|\.)?`
	span    = `(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|mo|months?|y|years?)`

	dateMark  = "\x01"
	countMark = "\x02"
)

var (
	datePattern = regexp.MustCompile(`\b(?:` + strings.Join([]string{
		`\d{4}-\d\d-\d\d(?:t[\d:.]+z?)?`, `\d{1,2}[./-]\d{1,2}[./-](?:19|20)\d\d`, `\d{1,2}/\d{1,2}/\d\d`, `\d{4}/\d{1,2}/\d{1,2}`,
		weekday + day + ` (?:of )?` + month + `(?:,? \d{4})?`, weekday + month + `\.? \d{4}`, weekday + month + `\.? ` + day + `(?:,? \d{4})?`,
		`\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m)?`, `(?:about )?(?:(?:\d+|an?|one|a few) ?)?` + span + `(?:, \d+ ?` + span + `)? ago`, `in \d+ ` + span,
		`today`, `yesterday`, `tomorrow`, `just now`, `last (?:week|month|year)`,
	}, "|") + `)\b`)
	dateRun        = regexp.MustCompile(dateMark + `(?:,? (?:at )?` + dateMark + `)+`)
	bracketedCount = regexp.MustCompile(`[(\[](?:\d{1,3}|\d{1,3},\d{3})\+?(?: [a-z]+)?[)\]]`)
	countNumber    = regexp.MustCompile(`^(?:\d{1,3}|\d{1,3},\d{3})\+?$`)
	amountPattern  = regexp.MustCompile(`\p{Sc} ?\d|\d ?[\p{Sc}%]|\d[.,]\d\d\b|\d ?(?:usd|eur|gbp|kb|mb|gb|kg)\b`)
	moneyPattern   = regexp.MustCompile(`\p{Sc} ?\d+(?:,\d{3})*(?:\.\d\d?)?\b|\b\d+(?:,\d{3})*(?:\.\d\d?)? ?(?:\p{Sc}|USD|EUR|GBP)`)
	codePattern    = regexp.MustCompile(`\d{3}|[a-z#-]\d|\S@\S|[a-z] \d+$`)
	calendarWord   = regexp.MustCompile(`^(?:` + month + `|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)$`)
	monthPattern   = regexp.MustCompile(`^(?:` + month + `|(?:19|20)\d\d|` + month + `,? (?:19|20)\d\d)$`)

	asides      = strings.NewReplacer("(", " ", ")", " ", " - ", " ", " · ", " ", ", ", " ")
	punctuation = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "−", "-", "\u200b", "")

	// numbered are nouns whose number names one of them, as in "Room 12 settings".
	numbered = setOf("no no. nr number id invoice order ticket room table page step item row line seat floor level version issue case account plan week chapter part")
	units    = setOf("dollars euros pounds cents credits points shares units tokens coins")
	links    = setOf("and or of to for from in on at with is was has as its this the a an")
	counted  = setOf("people children unread new selected more left remaining")
	statuses = setOf("open closed new paid unpaid due overdue pending active inactive draft sent done complete completed failed approved rejected cancelled canceled enabled disabled online offline yes no high medium low read unread shipped delivered processing published archived")
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// strict evens out only case, spacing and typography.
func strict(text string) string {
	return strings.Join(strings.Fields(punctuation.Replace(strings.ToLower(norm.NFKC.String(text)))), " ")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// fold also drops the decoration at either end: colons, stars, arrows, icons.
func fold(text string) string {
	text = strict(text)
	first := strings.IndexFunc(text, func(r rune) bool { return isWordRune(r) || unicode.Is(unicode.Sc, r) })
	if first < 0 {
		return text
	}
	if first > 0 && strings.ContainsRune("-+.(#", rune(text[first-1])) && unicode.IsDigit(rune(text[first])) {
		first--
	}
	text = strings.TrimRightFunc(text[first:], func(r rune) bool {
		return !isWordRune(r) && !unicode.Is(unicode.Sc, r) && !strings.ContainsRune("+-#%)]", r)
	})
	return strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(text, "(required)"), "(optional)"), " :*")
}

// skeleton is fold with every date and count replaced by a mark.
func skeleton(text string) string {
	text = fold(text)
	if !strings.ContainsAny(text, "0123456789") && !strings.Contains(text, "day") && !strings.Contains(text, "ago") &&
		!strings.Contains(text, "now") && !strings.Contains(text, "last") && !strings.Contains(text, "tomorrow") {
		return text
	}
	text = dateRun.ReplaceAllString(datePattern.ReplaceAllString(text, dateMark), dateMark)
	words := strings.Fields(bracketedCount.ReplaceAllString(text, "("+countMark+")"))
	for i, word := range words {
		if !countNumber.MatchString(word) || (i > 0 && numbered[words[i-1]]) {
			continue
		}
		for j := i + 1; j < min(i+3, len(words)); j++ {
			noun := strings.TrimRight(words[j], ".,?!:;")
			if links[noun] || units[noun] || units[noun+"s"] {
				break
			}
			if plural := len(noun) > 3 && strings.HasSuffix(noun, "s") && !strings.HasSuffix(noun, "ss"); plural || counted[noun] || word == "1" {
				words[i] = countMark
				for k := i + 1; k < min(i+3, len(words)); k++ {
					words[k] = singular(words[k])
				}
				break
			}
		}
	}
	return strings.Join(words, " ")
}

// lasting returns the start of a text, up to its first count or date.
func lasting(text string) string {
	start, _, _ := strings.Cut(strings.ReplaceAll(skeleton(text), countMark, dateMark), dateMark)
	if !strings.ContainsFunc(start, isWordRune) {
		return text
	}
	return start
}

func singular(word string) string {
	word = strings.TrimRight(word, ".,?!:;")
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		return stem + "y"
	}
	return strings.TrimSuffix(strings.TrimSuffix(word, "s"), "e")
}

// SameWording reports whether two texts differ at most in counts and dates. A text that is nothing but a
// date or a count must be equal.
func SameWording(a, b string) bool {
	if a == b || fold(a) == fold(b) {
		return true
	}
	bare := func(text string) string {
		return strings.Join(strings.Fields(asides.Replace(strings.TrimSuffix(skeleton(plainAmounts(text)), " ("+countMark+")"))), " ")
	}
	return bare(a) == bare(b) && strings.ContainsFunc(bare(a), unicode.IsLetter)
}

// sameDayOrMonth reports whether two texts are one weekday or month, written short or in full.
func sameDayOrMonth(a, b string) bool {
	a, b = fold(a), fold(b)
	return calendarWord.MatchString(a) && calendarWord.MatchString(b) && a[:3] == b[:3]
}

// plainAmounts writes $1,400.50 as $1400.5, so that an amount equals itself however it is laid out.
func plainAmounts(text string) string {
	return moneyPattern.ReplaceAllStringFunc(text, func(amount string) string {
		whole, cents, _ := strings.Cut(strings.ReplaceAll(amount, ",", ""), ".")
		digits := strings.IndexFunc(cents+" ", func(r rune) bool { return !unicode.IsDigit(r) })
		return strings.TrimSuffix(whole+"."+strings.TrimRight(cents[:digits], "0"), ".") + cents[digits:]
	})
}

// sameButForCount reports whether two names are equal, or are once one of them has lost the count in its brackets.
func sameButForCount(a, b string) bool {
	a, b = strict(a), strict(b)
	bare := func(text string) string { return strings.TrimSpace(bracketedCount.ReplaceAllString(text, "")) }
	return a == b || bare(a) == b || bare(b) == a
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(fold(text), "e-mail", "email"), func(r rune) bool { return !isWordRune(r) && r != '\'' })
}

// Similar reports whether two sentences share most of their words, whatever their numbers.
func Similar(a, b string) bool {
	lettered := func(text string) []string {
		return slices.DeleteFunc(wordsOf(text), func(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) })
	}
	left, right := lettered(a), lettered(b)
	shared := 0
	for _, word := range left {
		if slices.Contains(right, word) {
			shared++
		}
	}
	return 2*shared > max(len(left), len(right)) || shared == min(len(left), len(right)) && (shared > 0 || len(left) == len(right))
}

// beginsWith reports whether text starts with these whole words.
func beginsWith(text, words string) bool {
	rest, ok := strings.CutPrefix(fold(text), fold(words))
	return ok && words != "" && (rest == "" || rest[0] == ' ' || rest[0] == ',')
}

// mentions reports whether text holds these whole words.
func mentions(text, words string) bool {
	return strings.Contains(" "+strings.Join(wordsOf(text), " ")+" ", " "+strings.Join(wordsOf(words), " ")+" ")
}

// passing reports whether a piece of a row is likely to be different tomorrow, for the same row.
func passing(p Piece) bool {
	text := fold(p.Text)
	letters := strings.ContainsFunc(text, unicode.IsLetter)
	initials := len(p.Text) <= 2 && !strings.ContainsFunc(text, unicode.IsDigit)
	return p.Time || p.Control || initials || statuses[text] || amountPattern.MatchString(text) || skeleton(text) != text ||
		!letters && len(strings.Trim(text, "0123456789#-")) > 0 || !letters && len(text) < 3
}
