package runner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/core/guard"
	"errand/core/problem"
	"errand/storage"
)

// The lists of sites.
const (
	ListAllow = "allow"
	ListBlock = "block"
)

// CodeSiteList marks a saved list that cannot be understood.
const CodeSiteList = "site_list"

// Sites are the lasting limits on where runs go, and the lasting answers to their questions. A run keeps
// those that stood when it was started.
type Sites struct {
	// Allow, unless it is empty, holds the only sites that a run may reach. Block outranks it.
	Allow []string `json:"allow"`
	Block []string `json:"block"`
	// AllowInstead and BlockToo come from --allow-site and --block-site, and last as long as this process.
	AllowInstead []string `json:"allow_instead"`
	BlockToo     []string `json:"block_too"`
	Grants       []Grant  `json:"grants"`
}

// Grant is a standing approval: an "always".
type Grant struct {
	Site string `json:"site"`
	// Kind is a Question's kind, and Text says in plain words what is no longer asked about.
	Kind      string `json:"kind"`
	Text      string `json:"text"`
	GrantedAt int64  `json:"granted_at"`
}

var grantTexts = map[guard.Kind]string{
	guard.Visit: "Open it", guard.Pay: "Pay or order", guard.Send: "Send or publish", guard.Delete: "Delete or cancel",
	guard.Change: "Make other changes", guard.Cloud: "Send it signed-in pages",
}

// Sites returns the lists as they are stored, so that an entry that is not understood can be removed.
func (r *Runner) Sites() (Sites, error) {
	sites := Sites{Allow: []string{}, Block: []string{},
		AllowInstead: append([]string{}, r.config.AllowSites...), BlockToo: append([]string{}, r.config.BlockSites...)}
	rules, err := r.store.SiteRules()
	if err != nil {
		return sites, err
	}
	for _, rule := range rules {
		switch rule.List {
		case ListAllow:
			sites.Allow = append(sites.Allow, rule.Site)
		case ListBlock:
			sites.Block = append(sites.Block, rule.Site)
		default:
			return sites, problem.New(CodeSiteList, "Errand does not understand one of its saved lists of sites, so it starts no run.",
				"Install the latest Errand, or put back a copy of its database.")
		}
	}
	grants, err := r.store.Grants()
	sites.Grants = each(grants, func(g storage.Grant) Grant {
		return Grant{Site: g.Site, Kind: g.Kind, Text: cmp.Or(grantTexts[guard.Kind(g.Kind)], g.Kind), GrantedAt: g.GrantedAt}
	})
	return sites, err
}

// AddSites adds all of these to ListAllow or ListBlock, or none. The first site on the allow list shuts out
// every other.
func (r *Runner) AddSites(list string, written []string) error {
	if list != ListAllow && list != ListBlock {
		return badInput(fmt.Sprintf("There is no list called “%s”.", list), "Choose allow or block.")
	}
	sites, err := guard.ParseSites(written)
	if err != nil {
		return err
	}
	rules := each(sites, func(site guard.Site) storage.SiteRule { return storage.SiteRule{List: list, Site: site.String()} })
	return r.announce(EventSettings, r.store.AddSiteRules(rules))
}

// RemoveSite takes a site off a list. Taking the last off the allow list lets every site in.
func (r *Runner) RemoveSite(list, written string) error {
	return r.removeSpelt(written, func(site string) error { return r.store.DeleteSiteRule(storage.SiteRule{List: list, Site: site}) })
}

// Revoke removes a site's standing approval of this kind, or all of them for "".
func (r *Runner) Revoke(written, kind string) error {
	return r.removeSpelt(written, func(site string) error { return r.store.DeleteGrants(site, kind) })
}

// removeSpelt tries a site as it is written, then as it would have been stored.
func (r *Runner) removeSpelt(written string, remove func(site string) error) error {
	err := remove(written)
	if site, unclear := guard.ParseSite(written); unclear == nil && problem.Is(err, CodeNotFound) {
		err = remove(site.String())
	}
	return r.announce(EventSettings, err)
}

// limits returns what Config and Settings allow every run. With an error, no run may start.
func (r *Runner) limits() (guard.Options, error) {
	sites, err := r.Sites()
	if err != nil {
		return guard.Options{}, err
	}
	if len(sites.AllowInstead) > 0 {
		sites.Allow = sites.AllowInstead
	}
	allow, allowErr := guard.ParseSites(sites.Allow)
	block, blockErr := guard.ParseSites(slices.Concat(sites.Block, sites.BlockToo))
	if err := cmp.Or(allowErr, blockErr); err != nil {
		return guard.Options{}, problem.New(CodeSiteList, "Errand starts no run while a saved list of sites is unclear. "+problem.From(err).What,
			"Remove that entry in Settings, or with errand sites remove.")
	}
	return guard.Options{
		Allow: allow, Block: block, Files: r.config.AllowFiles, ApproveAll: r.config.ApproveAll,
		Grants: each(sites.Grants, func(g Grant) guard.Grant { return guard.Grant{Kind: guard.Kind(g.Kind), Site: g.Site} }),
	}, nil
}

// remember stores an "always".
func (r *Runner) remember(grant guard.Grant) error {
	if strings.TrimSpace(grant.Site) == "" {
		return badInput("This page belongs to no site, so Errand cannot remember the answer.", "Approve it once, or for this run.")
	}
	return r.announce(EventSettings, r.store.AddGrant(grant.Site, string(grant.Kind)))
}
