package guard

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"errand/core/problem"
)

// Site is an entry of an allow or block list: a site name, an origin or a pattern.
type Site struct {
	// scheme, port and path are empty for any.
	scheme, host, port, path string
	// below says that the host's subdomains count too. With no host, it is every site.
	below bool
}

var (
	hostName  = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	numbered  = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)
	usualPort = map[string]string{"http": "80", "https": "443"}
	// hostSpelling is how browsers turn a name into ASCII.
	hostSpelling = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// ParseSite reads an entry. A plain name covers its subdomains and every port; an origin covers only itself.
func ParseSite(written string) (Site, error) {
	refusal := problem.New(problem.BadInput, fmt.Sprintf("“%.80s” is not the name of a site.", written),
		"Write one site, like example.com, *.example.com or https://example.com/docs.")
	var s Site
	rest := strings.TrimSpace(written)
	if scheme, after, found := strings.Cut(rest, "://"); found {
		if s.scheme, rest = strings.ToLower(scheme), after; s.scheme == "http*" || s.scheme == "*" {
			s.scheme = ""
		} else if usualPort[s.scheme] == "" {
			return s, refusal
		}
	}
	if rest = strings.TrimSuffix(rest, "/*"); rest == "*" {
		return Site{scheme: s.scheme, below: true}, nil
	}
	rest, s.below = strings.CutPrefix(rest, "*.")
	address, err := url.Parse("//" + rest)
	if err != nil || address.User != nil || strings.ContainsAny(rest, "* ") {
		return s, refusal
	}
	s.host, s.port, s.path = hostOf(address), address.Port(), pathOf(address)
	_, err = netip.ParseAddr(s.host)
	if err != nil && (!hostName.MatchString(s.host) || numbered.MatchString(s.host)) {
		return s, refusal
	}
	if s.scheme != "" && !s.below {
		s.port = cmp.Or(s.port, usualPort[s.scheme])
	} else if !s.below {
		s.host = withoutWWW(s.host)
		s.below = hasOwner(s.host)
	}
	return s, nil
}

// ParseSites reads a list.
func ParseSites(written []string) (sites []Site, err error) {
	sites = make([]Site, len(written))
	for i := range written {
		if sites[i], err = ParseSite(written[i]); err != nil {
			return nil, err
		}
	}
	return sites, nil
}

// String returns the entry as ParseSite understood it.
func (s Site) String() string {
	text := s.host
	switch {
	case s.host == "":
		text = "*"
	case strings.Contains(s.host, ":"):
		text = "[" + s.host + "]"
	case s.below && (s.scheme != "" || !hasOwner(s.host) || withoutWWW(s.host) != s.host):
		text = "*." + s.host
	}
	if s.port != "" && (s.below || s.port != usualPort[s.scheme]) {
		text += ":" + s.port
	}
	if s.scheme != "" {
		text = s.scheme + "://" + text
	}
	return text + (&url.URL{Path: s.path}).EscapedPath()
}

// Covers reports whether a web address is on the site.
func (s Site) Covers(address string) bool {
	u, err := parseRequested(address)
	return err == nil && s.covers(u)
}

func (s Site) covers(u *url.URL) bool {
	scheme := strings.Replace(u.Scheme, "ws", "http", 1)
	host := hostOf(u)
	return usualPort[scheme] != "" && (s.scheme == "" || s.scheme == scheme) &&
		(s.port == "" || s.port == cmp.Or(u.Port(), usualPort[scheme])) &&
		(host == s.host || s.below && (s.host == "" || strings.HasSuffix(host, "."+s.host))) &&
		(s.path == "" || strings.HasPrefix(strings.ToLower(pathOf(u))+"/", strings.ToLower(s.path)+"/"))
}

// SiteName returns the name under which the site of an address is shown, asked about and remembered. Programs
// that share a computer's own name or number are told apart by their ports.
func SiteName(address string) string {
	u, err := parseRequested(address)
	if err != nil || u.Host == "" {
		return ""
	}
	s := Site{host: withoutWWW(hostOf(u))}
	if !hasOwner(s.host) {
		s.port = cmp.Or(u.Port(), usualPort[strings.Replace(u.Scheme, "ws", "http", 1)])
	}
	return s.String()
}

func hostOf(u *url.URL) string {
	host := strings.ToLower(u.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().String()
	}
	if ascii, err := hostSpelling.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimRight(host, ".")
}

func pathOf(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") }

// hasOwner is false for a number, and for a name such as co.uk or github.io, whose subdomains are strangers.
func hasOwner(host string) bool {
	_, notIP := netip.ParseAddr(host)
	_, err := publicsuffix.EffectiveTLDPlusOne(host)
	return notIP != nil && err == nil
}

func withoutWWW(host string) string {
	if bare := strings.TrimPrefix(host, "www."); hasOwner(bare) {
		return bare
	}
	return host
}
