package storage

import (
	"database/sql"
	"fmt"
	"time"
)

// SiteRule is one entry of a list of sites.
type SiteRule struct{ List, Site string }

// SiteRules returns the entries of every list, in order.
func (s *Store) SiteRules() ([]SiteRule, error) {
	rules, err := list(s.db, func(r *SiteRule) []any { return []any{&r.List, &r.Site} }, `SELECT list, site FROM sites ORDER BY list, site`)
	return rules, s.explain(err)
}

// AddSiteRules adds all of them or none.
func (s *Store) AddSiteRules(rules []SiteRule) error {
	return s.write(func(tx *sql.Tx) error {
		for _, rule := range rules {
			if _, err := tx.Exec(`REPLACE INTO sites (list, site) VALUES (?, ?)`, rule.List, rule.Site); err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteSiteRule removes an entry.
func (s *Store) DeleteSiteRule(rule SiteRule) error {
	return s.write(func(tx *sql.Tx) error {
		err := changeOne(tx, `DELETE FROM sites WHERE list = ? AND site = ?`, rule.List, rule.Site)
		return s.orMissing(err, fmt.Sprintf("“%s” on the %s list", rule.Site, rule.List))
	})
}

// Grant is a standing approval.
type Grant struct {
	Site, Kind string
	GrantedAt  int64
}

// Grants returns the standing approvals, by site.
func (s *Store) Grants() ([]Grant, error) {
	grants, err := list(s.db, func(g *Grant) []any { return []any{&g.Site, &g.Kind, &g.GrantedAt} },
		`SELECT site, kind, granted_at FROM grants ORDER BY site, kind`)
	return grants, s.explain(err)
}

// AddGrant stores a standing approval, unless it is there.
func (s *Store) AddGrant(site, kind string) error {
	_, err := s.db.Exec(`INSERT OR IGNORE INTO grants (site, kind, granted_at) VALUES (?, ?, ?)`, site, kind, time.Now().UnixMilli())
	return s.explain(err)
}

// DeleteGrants removes a site's standing approval of this kind, or all of them for "".
func (s *Store) DeleteGrants(site, kind string) error {
	return s.write(func(tx *sql.Tx) error {
		err := changeOne(tx, `DELETE FROM grants WHERE site = ? AND ? IN ('', kind)`, site, kind)
		return s.orMissing(err, "such standing approval for "+site)
	})
}
