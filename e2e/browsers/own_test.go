//go:build e2e

package browsers

import (
	"context"
	"testing"

	"errand/core/runner"
	"errand/internal/desktoptest"
)

func TestAnOwnSignInSurvivesARestart(t *testing.T) {
	for name, finish := range map[string]func(*testing.T, *runner.Runner, *desktoptest.Display){
		"the person closes the window": func(_ *testing.T, _ *runner.Runner, d *desktoptest.Display) { d.Press("ctrl+shift+w") },
		"Errand closes it": func(t *testing.T, r *runner.Runner, _ *desktoptest.Display) {
			check(t, r.FinishSignIn(t.Context(), ""))
		},
	} {
		t.Run(name, func(t *testing.T) {
			site, desktop := newOffice(t), desktoptest.NewDisplay(t)
			site.Page("/controlled", `<script>tell('webdriver ' + navigator.webdriver).then(() => location.replace('/sign-in'))</script>`)
			config := runner.Config{DataDir: t.TempDir(), Headless: true}
			r := open(t, config)
			await(t, r, start(t, r, runner.BrowserUse{}, site.URL+"/desk", "Order"), runner.StatusDone)

			check(t, r.SignIn(t.Context(), "", site.URL+"/controlled"))
			t.Cleanup(func() { _ = r.FinishSignIn(context.Background(), "") })
			signIn(desktop)
			if run := await(t, r, start(t, r, runner.BrowserUse{}, site.URL+"/desk", "Order"), runner.StatusStopped); run.Problem.Code != runner.CodeSigningIn {
				t.Errorf("a run during the sign-in gave %+v", run.Problem)
			}
			finish(t, r, desktop)
			desktop.Until("the window to close", func() bool { return state(t, r).Profiles[0].State == runner.ProfileClosed })
			check(t, r.Close())

			r = open(t, config)
			await(t, r, start(t, r, runner.BrowserUse{}, site.URL+"/desk", "Order"), runner.StatusDone)
			site.Expect(t, "desk,undefined ", "webdriver false", "desk,ada "+signedIn)
		})
	}
}
