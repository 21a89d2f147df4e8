package guard

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file says what an action would do: from the words on a control before it is used, and from each request
// that it then causes. Words only choose which question to ask, and when. A write that nothing explains is a Change.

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

var (
	verbs = []struct {
		kind  Kind
		words []string
	}{
		{Delete, strings.Fields("delete del destroy remove erase trash purge wipe revoke deactivate terminate unsubscribe")},
		{Pay, strings.Fields("pay payment payments purchase buy charge charges transfer transfers withdraw donate order orders")},
		{Send, strings.Fields("send publish tweet reply invite approve")},
		{Change, strings.Fields("logout signout logoff")},
	}
	// verbFields are the parameters whose value says what a request is for.
	verbFields = words(`^_?(action|act|op|operation(name)?|do|cmd|command|method|mode|intent|task)$`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	signsOut   = words(`\b(log|sign) (out|off)\b`)
	reads      = regexp.MustCompile(`^(get|fetch|load|validate|preview|find|search|lookup)\b|\b(search|suggest|suggestions|autocomplete|typeahead|lookup|query|filter)$`)
	mutation   = regexp.MustCompile(`(?:^|[\s}])mutation\b([^(]*)`)
)

// spell turns deleteAll.php or delete_all into "delete all".
func spell(name string) string {
	name = wordStart.ReplaceAllString(strings.TrimSuffix(name, path.Ext(name)), "$1 $2")
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }), " ")
	return signsOut.ReplaceAllString(name, "$1$2")
}

// ofNames returns the gravest kind whose verb is in a short name. A long one is the title of an article.
func ofNames(names []string) Kind {
	for _, v := range verbs {
		for _, name := range names {
			if parts := strings.Fields(spell(name)); len(parts) <= 3 && slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(v.words, part) }) {
				return v.kind
			}
		}
	}
	return ""
}

// OfRequest returns what a request does, or "" when it only reads.
func OfRequest(method, address, body string) Kind {
	u, err := parseRequested(address)
	if err != nil {
		return Change
	}
	segments := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	// What a request does is said at the end of its path, before or after a record's number.
	ending := segments[max(0, len(segments)-2):]
	stated, graphQL := statedIn(u.Query(), body)
	switch kind := ofNames(slices.Concat(ending, stated)); {
	case method == http.MethodDelete:
		return Delete
	case method == http.MethodOptions:
		return ""
	case method == http.MethodGet || method == http.MethodHead:
		return ofLink(kind, u, slices.Concat(ending, stated))
	case graphQL == "query":
		return ""
	case kind != Delete && graphQL == "" && method == http.MethodPost && len(stated) == 0 && len(ending) > 0 && reads.MatchString(spell(ending[len(ending)-1])):
		return ""
	default:
		return cmp.Or(kind, Change)
	}
}

// ofLink is for a request that should only read. Some sites delete with one all the same, and a few pay or send.
func ofLink(kind Kind, u *url.URL, names []string) Kind {
	isVerb := func(name string) bool {
		return slices.Contains(strings.Fields("pay buy transfer withdraw send publish approve"), strings.Split(spell(name), " ")[0])
	}
	if kind == Delete || kind == Change || u.RawQuery != "" && slices.ContainsFunc(names, isVerb) {
		return kind
	}
	return ""
}

// statedIn returns what a request's parameters say that it is for and, if it is GraphQL, "query" or "mutation".
func statedIn(params url.Values, body string) (stated []string, graphQL string) {
	var calls []map[string]any
	if json.Unmarshal([]byte(body), &calls) != nil && json.Unmarshal([]byte("["+body+"]"), &calls) != nil {
		form, _ := url.ParseQuery(body) // What cannot be read states nothing.
		for name, values := range form {
			params[name] = append(params[name], values...)
		}
	}
	queries := 0
	for _, call := range calls {
		for name, value := range call {
			if text, ok := value.(string); ok {
				params.Add(name, text)
			}
		}
		query, _ := call["query"].(string)
		if found := mutation.FindStringSubmatch(query); found != nil {
			stated, graphQL = append(stated, strings.Split(found[1], "{")...), "mutation"
		} else if query = strings.TrimSpace(query); strings.HasSuffix(query, "}") && (strings.HasPrefix(query, "query") || strings.HasPrefix(query, "{")) {
			queries++
		}
	}
	if queries > 0 && queries == len(calls) {
		graphQL = "query"
	}
	for name, values := range params {
		if verbFields.MatchString(name) {
			stated = append(stated, values...)
		} else if slices.Contains([]string{"delete", "remove", "destroy"}, strings.Split(spell(name), " ")[0]) {
			stated = append(stated, "delete")
		}
	}
	return stated, graphQL
}

var gravity = map[Kind]int{Change: 1, Confirm: 1, Send: 2, Pay: 3, Delete: 3}

// Includes reports whether a yes to an action of this kind also covers a request of another that the action makes.
func (k Kind) Includes(other Kind) bool {
	return k == other || gravity[k] > gravity[other] || k == Confirm && other == Change
}

// Graver returns the kind that says more of what is at stake.
func Graver(a, b Kind) Kind {
	if gravity[b] > gravity[a] {
		return b
	}
	return a
}
