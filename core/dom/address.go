package dom

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Place returns an address without its sign-in, query and fragment, any of which may hold a token.
func Place(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		return u.Scheme + ":"
	}
	path, _, _ := strings.Cut(u.EscapedPath(), ";")
	return u.Scheme + "://" + u.Host + path
}

// Route returns a place's host and path with the record numbers taken out, so that /orders/17 and /orders/18 agree.
func Route(address string) string {
	u, err := url.Parse(Place(address))
	if err != nil {
		return address
	}
	segments := strings.Split(strings.Trim(u.Path, "/"), "/")
	for i, segment := range segments {
		digits := len(segment) - len(strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' {
				return -1
			}
			return r
		}, segment))
		if digits > 0 && (digits == len(segment) || digits >= 3) {
			segments[i] = "*"
		}
	}
	return u.Hostname() + "/" + strings.ToLower(strings.Join(segments, "/"))
}

// SamePlace reports whether two addresses show the same kind of page.
func SamePlace(a, b string) bool { return Route(a) == Route(b) }

// SameSite reports whether two addresses belong to one owner, as app.example.com and api.example.com do.
func SameSite(a, b string) bool { return site(a) == site(b) }

// Origin returns the scheme, host and port of an address.
func Origin(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// Host returns the host name of an address.
func Host(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func site(address string) string {
	registered, _ := publicsuffix.EffectiveTLDPlusOne(Host(address)) // A bare host name is its own site.
	return cmp.Or(registered, Host(address))
}

var (
	signInPart = regexp.MustCompile(`^(\w+://)[^/?#]*@`)
	tokenPart  = regexp.MustCompile(`(?i)([?&#])[\w.-]*(token|secret|passw|session|signature|code|key|auth)[\w.-]*=[^&#]*`)
)

// WithoutSignIn takes a name and password out of an address.
func WithoutSignIn(address string) string { return signInPart.ReplaceAllString(address, "$1") }

// WithoutTokens is for an address that the person did not type, and that signing in may have led to.
func WithoutTokens(address string) string {
	return strings.TrimRight(tokenPart.ReplaceAllString(address, "$1"), "?&#")
}
