package app

import "errand/core/runner"

// Sites keeps the allow and block lists, and the standing approvals.
type Sites struct{ *session }

func (s *Sites) Get() (runner.Sites, error)            { return s.runner.Sites() }
func (s *Sites) Add(list string, sites []string) error { return s.runner.AddSites(list, sites) }
func (s *Sites) Remove(list, site string) error        { return s.runner.RemoveSite(list, site) }
func (s *Sites) Revoke(site, kind string) error        { return s.runner.Revoke(site, kind) }
