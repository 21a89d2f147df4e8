package guard

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/core/problem"
)

// CodeUnlisted marks a site that the allow or block list keeps a run from.
const CodeUnlisted = "site_not_allowed"

// mostUnlisted bounds what a page can make a run remember.
const mostUnlisted = 20

// Narrow adds to the block list, and sets an allow list that the present one must cover. Call it before the run.
func (g *Guard) Narrow(allow, block []string) error {
	sites, err := ParseSites(slices.Concat(allow, block))
	if err != nil {
		return err
	}
	for _, site := range sites[:len(allow)] {
		if len(g.options.Allow) > 0 && !slices.ContainsFunc(g.options.Allow, site.within) {
			return problem.New(problem.BadInput, fmt.Sprintf("%s is not on the list of allowed sites.", site), "Add it to that list, or leave it out.")
		}
	}
	if g.options.Block = slices.Concat(g.options.Block, sites[len(allow):]); len(allow) > 0 {
		g.options.Allow = sites[:len(allow)]
	}
	return nil
}

func (s Site) within(outer Site) bool {
	return (outer.scheme == "" || outer.scheme == s.scheme) && (outer.port == "" || outer.port == s.port) && strings.HasPrefix(s.path+"/", outer.path+"/") &&
		(s.host == outer.host && (outer.below || !s.below) || outer.below && (outer.host == "" || strings.HasSuffix(s.host, "."+outer.host)))
}

// HasLists reports whether any site is off limits.
func (g *Guard) HasLists() bool { return len(g.options.Allow)+len(g.options.Block) > 0 }

func covers(sites []Site, address *url.URL) bool {
	return slices.ContainsFunc(sites, func(s Site) bool { return s.covers(address) })
}

// parseRequested reads an address as a browser sends it, which may have a stray % that Go would refuse.
func parseRequested(address string) (*url.URL, error) {
	address = strings.TrimPrefix(address, "blob:")
	u, err := url.Parse(address)
	if err != nil {
		return url.Parse(strings.ReplaceAll(address, "%", "%25"))
	}
	return u, nil
}

// Listed refuses an address that the lists keep the run from. One with no site, such as a blank page's, passes:
// what it holds came from a page that was judged, and what it asks for will be.
func (g *Guard) Listed(address string) error {
	u, err := parseRequested(address)
	if !g.HasLists() || err == nil && u.Host == "" && usualPort[u.Scheme] == "" {
		return nil
	}
	name := SiteName(address)
	switch {
	case err != nil:
		return problem.New(CodeUnlisted, "Errand could not tell which site an address is on, so it did not open it.", "")
	case covers(g.options.Block, u):
		return problem.New(CodeUnlisted, fmt.Sprintf("%s is on the list of blocked sites, so Errand did not contact it.", name),
			"To use it, take it off that list.")
	case len(g.options.Allow) == 0 || covers(g.options.Allow, u):
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.unlisted, name) && len(g.unlisted) < mostUnlisted {
		g.unlisted = append(g.unlisted, name)
	}
	return problem.New(CodeUnlisted, fmt.Sprintf("%s is not on the list of allowed sites, so Errand did not contact it.", name),
		"To use it, add it to that list.")
}

// Unlisted names the sites that the allow list has kept the run from.
func (g *Guard) Unlisted() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.unlisted)
}

// Name notes a site that the person chose for this run: in the task, or by going there.
func (g *Guard) Name(address string) {
	if site, err := ParseSite(SiteName(address)); err == nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		if !slices.Contains(g.named, site) {
			g.named = append(g.named, site)
		}
	}
}

// Named reports whether the person chose the site of an address, for this run or on the allow list.
func (g *Guard) Named(address string) bool {
	u, err := parseRequested(address)
	if err != nil {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	// "*" only says that nothing is off limits.
	return covers(g.named, u) || slices.ContainsFunc(g.options.Allow, func(s Site) bool { return s.host != "" && s.covers(u) })
}

// Open reports whether a model may see and use the page at an address without anyone being asked.
func (g *Guard) Open(address string) bool {
	name := SiteName(address)
	return g.Listed(address) == nil && (!g.options.SignedIn || name == "" && !strings.HasPrefix(address, "http") || g.Named(address) || g.Granted(Visit, name))
}

// SocketRule says whether WebSockets whose address fits a URLPattern may connect.
type SocketRule struct {
	Pattern string
	Allowed bool
}

var patternSyntax = regexp.MustCompile(`[:*?+(){}\\]`)

// SocketRules are the lists for WebSockets, which a browser cannot hold for judging. The first that fits decides.
func (g *Guard) SocketRules() (rules []SocketRule) {
	literal := func(text string) string { return patternSyntax.ReplaceAllString(text, `\$0`) }
	for i, s := range slices.Concat(g.options.Block, g.options.Allow) {
		host, port, path, allowed := literal(s.host), "*", "/*", i >= len(g.options.Block)
		switch {
		case s.host == "":
			host = "*"
		case strings.Contains(host, ":"):
			host = "[" + host + "]"
		case s.below:
			host = "{*.}?" + host + "{.}?"
		case !numbered.MatchString(host):
			host += "{.}?"
		}
		if s.port != "" && s.port != "80" && s.port != "443" {
			port = s.port
		}
		if !allowed && s.path != "" {
			path = literal((&url.URL{Path: s.path}).EscapedPath()) + "{/*}?"
		}
		rules = append(rules, SocketRule{"ws{s}?://" + host + ":" + port + path, allowed})
	}
	if len(g.options.Allow) > 0 {
		rules = append(rules, SocketRule{Pattern: "ws{s}?://*:*/*"})
	}
	return rules
}
