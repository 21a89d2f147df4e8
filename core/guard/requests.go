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

// This file says what a request does, from its method and the names in it. A write that nothing explains is a Change.

var (
	verbs = []struct {
		kind  Kind
		words []string
	}{
		{Delete, strings.Fields("delete destroy remove erase purge wipe revoke deactivate terminate unsubscribe cancel trash del")},
		{Pay, strings.Fields("pay purchase buy charge transfer withdraw donate")},
		{Send, strings.Fields("send publish tweet reply invite approve")},
		{Change, strings.Fields("logout signout logoff save create add update set submit")},
	}
	// mostlyPlaces are verbs that as often name a page, such as the one that holds the form.
	mostlyPlaces = strings.Fields("cancel trash del pay purchase buy charge transfer withdraw donate send publish tweet reply invite approve")
	payments     = regexp.MustCompile(`\b(orders?|payments?|charges|transfers|purchases)$`)
	// verbFields are the parameters whose value says what a request is for.
	verbFields = words(`^_?(action|act|op|operation(name)?|do|cmd|command|method|mode|intent|task)$`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	signsOut   = words(`\b(log|sign) (out|off)\b`)
	reads      = regexp.MustCompile(`^(get|fetch|load|find|search|lookup|list)\b|\b(search|suggest|suggestions|autocomplete|typeahead|lookup|query|filter|list|preview)$`)
	mutation   = regexp.MustCompile(`(?:^|[\s}])mutation\b([^(]*)`)
	staticFile = words(`\.(json|js|css|svg|png|jpe?g|webp|woff2?|map)$`)
	measuring  = words(`/(telemetry|beacon|heartbeat|keep-?alive|rum|csp-?report|analytics(/(collect|events?|track))?|cdn-cgi/challenge-platform/.*)/?$`)
	measurers  = words(`(^|\.)(google-analytics\.com|analytics\.google\.com|googletagmanager\.com|doubleclick\.net|segment\.(io|com)|mixpanel\.com|amplitude\.com|` +
		`hotjar\.(com|io)|clarity\.ms|fullstory\.com|heapanalytics\.com|posthog\.com|plausible\.io|nr-data\.net|ingest\.(\w+\.)?sentry\.io|bugsnag\.com|` +
		`browser-intake-[\w-]*datadoghq\.(com|eu)|events\.launchdarkly\.com|logx\.optimizely\.com|cloudflareinsights\.com|events\.data\.microsoft\.com)$`)
)

// spell turns deleteAll.php or delete_all into "delete all".
func spell(name string) string {
	name = wordStart.ReplaceAllString(strings.TrimSuffix(name, path.Ext(name)), "$1 $2")
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }), " ")
	return signsOut.ReplaceAllString(name, "$1$2")
}

// ofWords returns the gravest kind whose verb is among some words.
func ofWords(said []string) Kind {
	for _, v := range verbs {
		if slices.ContainsFunc(said, func(word string) bool { return slices.Contains(v.words, word) }) {
			return v.kind
		}
	}
	return ""
}

// OfRequest returns what a request does, or "" when it only reads or measures.
func OfRequest(method, address, body string) Kind {
	u, err := parseRequested(address)
	if err != nil {
		return Change
	}
	// What a request does is said at the end of its path, before or after a record's number.
	ending := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	ending = ending[max(0, len(ending)-2):]
	stated, graphQL := statedIn(u.Query(), body)
	switch method {
	case http.MethodDelete:
		return Delete
	case http.MethodOptions:
		return ""
	case http.MethodGet, http.MethodHead:
		return ofLink(u, ending, stated)
	}
	var names []string
	for _, name := range slices.Concat(ending, stated) {
		if name = spell(name); name != "" {
			names = append(names, name)
		}
	}
	kind, last := ofWords(strings.Fields(strings.Join(names, " "))), ""
	if len(names) > 0 {
		last = names[len(names)-1]
	}
	onlyReads := graphQL == "query" || graphQL == "" && reads.MatchString(last) && (len(stated) > 0 || spell(path.Base(u.Path)) != "")
	switch {
	case method == http.MethodPost && measurers.MatchString(u.Hostname()):
		return ""
	case method == http.MethodPost && kind == "" && (onlyReads || measuring.MatchString(u.Path)):
		return ""
	case kind != "" && kind != Change:
		return kind
	case payments.MatchString(last) && method == http.MethodPost:
		return Pay
	}
	return cmp.Or(kind, Change)
}

// ofLink is for a request that should only read. Some sites delete with one all the same, and a few pay or send.
func ofLink(u *url.URL, ending, stated []string) Kind {
	aimed := u.RawQuery != "" || strings.ContainsAny(strings.Join(ending, ""), "0123456789")
	var said []string
	for i, name := range slices.Concat(ending, stated) {
		// A long name is the title of an article.
		parts := strings.Fields(spell(name))
		if len(parts) > 0 && (len(parts) <= 3 || i >= len(ending)) && (aimed || !slices.Contains(mostlyPlaces, parts[0])) {
			said = append(said, parts[0])
		}
	}
	kind := ofWords(said)
	if staticFile.MatchString(u.Path) && !aimed || kind == Change && !slices.ContainsFunc(said, func(word string) bool { return strings.HasSuffix(word, "out") || word == "logoff" }) {
		return ""
	}
	return kind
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
		return nil, "query"
	}
	for name, values := range params {
		if verbFields.MatchString(name) {
			stated = append(stated, values...)
		} else if slices.Contains([]string{"delete", "remove", "destroy", "delete id", "remove id"}, spell(name)) {
			stated = append(stated, "delete")
		}
	}
	return stated, graphQL
}

// HandsOverSignIn reports whether a form's body carries a sign-in from one site to another.
func HandsOverSignIn(body string) bool {
	form, _ := url.ParseQuery(body) // What cannot be read carries none.
	return form.Has("SAMLRequest") || form.Has("SAMLResponse") || form.Has("id_token") || form.Has("wresult") || form.Has("code") && form.Has("state")
}
