package guard

import (
	"regexp"
	"slices"
	"strings"
)

// This file says what a control would do, from the words on it. They only choose which question is asked, and when.

func words(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

// opens is what may stand before a control's verb.
const opens = `(?:^[^\p{L}\p{N}]*(?:(?:yes|ok|confirm|permanently|really|now|quick|bulk)\W+)*|\s(?:and|&)\s)`

var labelled = []struct {
	kind Kind
	says *regexp.Regexp
}{
	{Delete, words(opens + `(delete|remove|erase|destroy|discard|trash|purge|wipe|revoke|deactivate|terminate|unsubscribe|unpublish|move to (the )?(trash|bin)|` +
		`empty (the )?(trash|bin)|clear (all|history)|(cancel|close|end) (\w+ )?(order|subscription|account|booking|plan|membership|reservation))\b|` +
		`löschen|entfernen|kündigen|supprimer|effacer|\beliminar?\b|borrar|excluir|apagar|verwijder|usuń|удалить|削除|删除|刪除|삭제|🗑`)},
	{Pay, words(opens + `(pay|buy|purchase$|purchase (now|for)|donate|transfer|withdraw|subscribe|book|reserve|bid|order$|order (now|an?|the|this|it|\d+)|` +
		`(place|confirm|complete|submit|make|finish) (\w+ )?(order|bid|payment|purchase|booking|transfer))\b|` +
		`bezahlen|kaufen|bestellen|überweisen|\bpayer\b|acheter|commander|pagar|comprar|acquista|betalen|оплатить|купить|購入|支払|支付|购买|결제`)},
	{Send, words(opens + `(send|resend|post|publish|tweet|repost|reply|comment|invite|approve|merge|deploy)\b|` +
		`senden|abschicken|veröffentlichen|envoyer|publier|enviar|publicar|\binvia\b|verzenden|отправить|送信|投稿|发送|发布|보내기`)},
	{Change, words(opens + `(sign|log) ?(out|off)\b|abmelden|déconnexion|cerrar sesión`)},
}

// harmless are uses of those verbs that only change what is on show.
var harmless = words(`^\W*(remove|clear|discard) (all )?(filter|search|sort|selection|format)`)

// OfLabel returns what a control with one of these names says that it does, or "".
func OfLabel(names ...string) Kind {
	for _, l := range labelled {
		if slices.ContainsFunc(names, func(name string) bool { return l.says.MatchString(name) && !harmless.MatchString(name) }) {
			return l.kind
		}
	}
	return ""
}

// OfQuestion returns what agreeing to a page's question does, or "".
func OfQuestion(text string) Kind {
	parts := strings.Fields(text)
	phrases := make([]string, min(len(parts), 60))
	for i := range phrases {
		phrases[i] = strings.Join(parts[i:min(len(parts), i+4)], " ")
	}
	return OfLabel(phrases...)
}

var gravity = map[Kind]int{Change: 1, Confirm: 1, Send: 2, Pay: 3, Delete: 3}

// Includes reports whether a yes to an action of this kind also covers a request of another that the action makes.
func (k Kind) Includes(other Kind) bool {
	return k == other || gravity[k] > 0 && other == Change
}

// Graver returns the kind that says more of what is at stake.
func Graver(a, b Kind) Kind {
	if gravity[b] > gravity[a] {
		return b
	}
	return a
}
