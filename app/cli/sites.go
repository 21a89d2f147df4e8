package cli

import (
	"context"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

func (s *session) sitesCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "Show the lists and the standing approvals", Args: takes(),
		RunE: s.changeSites(func(*runner.Runner, []string) error { return nil })}
	command := &cobra.Command{Use: "sites", Short: "Limit where runs may go, and take back what you approved always", Args: takes(), RunE: list.RunE}
	add := func(name, short string) *cobra.Command {
		return &cobra.Command{Use: name + " SITE...", Short: short, Args: cobra.MinimumNArgs(1),
			RunE: s.changeSites(func(r *runner.Runner, args []string) error { return r.AddSites(name, args) })}
	}
	command.AddCommand(list,
		add(runner.ListAllow, "Add to the allow list; once it has a site, runs reach no others"),
		add(runner.ListBlock, "Add to the block list, which outranks the allow list"),
		&cobra.Command{
			Use: "remove allow|block SITE", Short: "Take a site off a list", Args: cobra.ExactArgs(2),
			RunE: s.changeSites(func(r *runner.Runner, args []string) error { return r.RemoveSite(args[0], args[1]) }),
		},
		&cobra.Command{
			Use: "revoke SITE [KIND]", Short: "Take back a site's standing approvals, or one kind of them", Args: cobra.RangeArgs(1, 2),
			RunE: s.changeSites(func(r *runner.Runner, args []string) error { return r.Revoke(args[0], append(args, "")[1]) }),
		})
	return command
}

// changeSites shows how things stand after a change.
func (s *session) changeSites(change func(r *runner.Runner, args []string) error) func(*cobra.Command, []string) error {
	return s.withRunner(func(_ context.Context, r *runner.Runner, args []string) error {
		if err := change(r, args); err != nil {
			return err
		}
		sites, err := r.Sites()
		if err == nil {
			s.showSites(sites)
		}
		return err
	})
}

func (s *session) showSites(sites runner.Sites) {
	if s.json {
		s.printJSON(sites)
		return
	}
	show := func(list []string, title, ifEmpty string) {
		if len(list) == 0 {
			s.say("%s", ifEmpty)
			return
		}
		s.say("%s\n  %s", title, strings.Join(list, "\n  "))
	}
	show(sites.Allow, "Runs may reach only these sites:", "The allow list is empty, so runs may reach any site that is not blocked.")
	show(sites.Block, "These sites are blocked, even if allowed:", "No site is blocked.")
	if len(sites.Grants) == 0 {
		s.say("There are no standing approvals.")
		return
	}
	table := s.table("\nAPPROVED ALWAYS\tKIND\tWHAT\tSINCE")
	for _, grant := range sites.Grants {
		printLine(table, "%s\t%s\t%s\t%s", oneLine(grant.Site), grant.Kind, grant.Text, clock(grant.GrantedAt))
	}
	table.Flush()
}

// tellOfUnlisted names the sites that the allow list kept a run from, and how to let them in.
func (s *session) tellOfUnlisted(unlisted []string) {
	if len(unlisted) == 0 {
		return
	}
	s.note("The allow list kept this run from %s.", oneLine(strings.Join(unlisted, ", ")))
	// One only: a page decides what is on this list, and the rest may be its trackers.
	site := safeToPaste(unlisted[0])
	if len(s.config.AllowSites) > 0 {
		s.note("If you trust a site, name it too, as in: --allow-site %s", site)
	} else {
		s.note("If you trust a site, allow it, as in: errand sites allow %s", site)
	}
}

var plainSite = regexp.MustCompile(`^\w[\w.:/-]*$`)

// safeToPaste keeps a name that a page chose from meaning something to a shell.
func safeToPaste(site string) string {
	if plainSite.MatchString(site) {
		return site
	}
	return "SITE"
}
