package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

var mineStates = map[string]string{
	runner.MineClosed: "not open", runner.MineOff: "open, but switched off", runner.MineForbidden: "forbidden by a policy",
	runner.MineOn: "switched on; it will ask you to allow each command", runner.MineWaiting: "waiting for you to choose Allow",
	runner.MineConnected: "connected", runner.MineRefused: "switched on, but you refused",
}

var profileStates = map[string]string{
	runner.ProfileClosed: "closed", runner.ProfileReady: "open", runner.ProfileBusy: "in use by a run",
	runner.ProfileSigningIn: "open for signing in", runner.ProfileElsewhere: "open in another window or command",
}

// addBrowserCommands must come after the commands that can be handed a tab.
func (s *session) addBrowserCommands(root *cobra.Command) {
	root.PersistentFlags().StringVar(&s.config.Profile, "profile", "", "use the own browser's profile `NAME`, or a user-data folder by its path")
	for _, command := range root.Commands() {
		if slices.Contains([]string{"run", "record", "replay"}, command.Name()) {
			command.Flags().StringVar(&s.config.Tab, "tab", "", "work in the open tab of your own Chrome whose title or address has `WORDS` in it")
		}
	}
	browser := &cobra.Command{
		Use:   "browser",
		Short: "Show which browser is in use, and manage profiles and sign-ins",
		Args:  takes(),
		RunE:  s.withRunner(func(_ context.Context, r *runner.Runner, _ []string) error { return s.showBrowsers(r) }),
	}
	browser.AddCommand(s.connectCommand(), s.tabsCommand(), s.addProfileCommand(), s.removeProfileCommand(), s.signInCommand(), s.carryCommand())
	root.AddCommand(browser)
}

func (s *session) showBrowsers(r *runner.Runner) error {
	state, err := r.Browsers()
	if err != nil {
		return err
	}
	if s.json {
		s.printJSON(state)
		return nil
	}
	s.say("In use: %s", oneLine(state.InUse))
	if state.Problem != nil {
		s.say("  %s", sentences(state.Problem))
	}
	s.say("Your %s: %s", state.Mine.Name, mineStates[state.Mine.State])
	if state.Mine.Problem != nil {
		s.say("  %s", oneLine(state.Mine.Problem.Next))
	}
	s.say("Profiles:")
	for _, p := range state.Profiles {
		if p.Folder != "" {
			p.Name += " (" + p.Folder + ")"
		}
		s.say("  %s: %s", oneLine(p.Name), profileStates[p.State])
	}
	return nil
}

// guideToAllow says what to do whenever a command waits for the person's Chrome.
func (s *session) guideToAllow(r *runner.Runner) (stop func()) {
	told := false
	return r.Subscribe(func(event runner.Event) {
		if event.Type != runner.EventBrowsers {
			return
		}
		name, waiting := r.WaitingForAllow()
		if waiting && !told {
			s.note("Waiting for you: your %s is asking “Allow remote debugging?”. That is Errand. Choose Allow there, or press Ctrl-C here.", name)
		}
		told = waiting
	})
}

func (s *session) connectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "connect",
		Short: "Guide you through letting Errand into your own Chrome, and try it",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			if err := s.awaitSwitch(ctx, r); err != nil {
				return err
			}
			if err := r.ConnectMine(ctx); err != nil {
				return err
			}
			return s.done(nil, "It works. Add --browser mine to a command to use your own Chrome; it will ask you once for each.")
		}),
	}
}

// awaitSwitch waits while somebody at the terminal could open their Chrome and tick its switch.
func (s *session) awaitSwitch(ctx context.Context, r *runner.Runner) error {
	for told, tick := "", time.Tick(500*time.Millisecond); s.terminal != nil; {
		state, err := r.Browsers()
		if err != nil || state.Mine.State != runner.MineClosed && state.Mine.State != runner.MineOff {
			return err
		}
		if told != state.Mine.State {
			told = state.Mine.State
			s.note("%s\n  1. Open it, and paste this into its address bar: %s\n  2. Tick “Allow remote debugging for this browser instance”.\nErrand is waiting for that. Ctrl-C gives up.",
				state.Mine.Problem.What, state.Mine.Address)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (s *session) tabsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tabs",
		Short: "List the tabs of your own Chrome that --tab can name",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			tabs, err := r.MyTabs(ctx)
			switch {
			case err != nil:
				return err
			case s.json:
				s.printJSON(map[string]any{"tabs": tabs})
			case len(tabs) == 0:
				s.say("No web page is open.")
			default:
				for _, tab := range tabs {
					s.say("%s  %s  %s", tab.ID, oneLine(tab.Title), oneLine(tab.Address))
				}
			}
			return nil
		}),
	}
}
