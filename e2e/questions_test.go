//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"errand/internal/modeltest"
	"errand/internal/sitetest"
)

func TestAQuestionIsNoticedAndNotAnsweredByAccident(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<button onclick="
		const yes = ['apple', 'pear', 'plum'].filter((fruit) => confirm('Is the ' + fruit + ' ripe?'));
		tell(yes.join()).then(() => document.body.append('All looked at'))">Look</button>`})
	away := make(chan struct{})
	c := newComputer(t, func(p modeltest.Prompt) modeltest.Reply {
		if p.Shows("All looked at") {
			return modeltest.Done("The fruit is sorted.")
		}
		select {
		case <-away:
		case <-t.Context().Done():
		}
		return modeltest.Act(p.Click("Look"))
	})
	desktop := c.addNotifications()

	w := c.open()
	w.startTask("Look at the fruit at " + site.URL)
	w.see("Take over")
	w.click("History")
	w.do("windowminimize", "--sync", w.id)
	close(away)
	shown := desktop.await(1)[0]
	if !strings.Contains(shown, "Errand needs you") || strings.Contains(shown, "apple") || strings.Contains(shown, "fruit") || strings.Contains(shown, "127.0.0.1") {
		t.Errorf("the notification says %q", shown)
	}
	// Errand knows a notification only once the desktop's reply has reached it, which a test can outrun.
	eventually(t, func() error {
		desktop.clickLatest()
		_, err := w.inFront("Errand needs you")
		return err
	})
	w.see("Is the apple ripe?")
	w.click("Settings")
	w.see("Errand needs you")
	w.click("Show the question")

	// Each question takes the place of the last, under a finger that has not stopped.
	w.point("Allow once")
	w.do("click", "--repeat", 8, "--delay", 60, 1)
	w.see("Is the pear ripe?")
	w.do("windowminimize", "--sync", w.id)
	desktop.await(1)
	w.do("windowactivate", "--sync", w.id)
	w.point("Allow once")
	w.press("Return")
	w.press("space")
	w.click("No")
	w.see("Is the plum ripe?")
	desktop.await(0)
	w.point("Allow once")
	eventually(t, func() error {
		w.press("Tab")
		if focused, err := ask[bool](w, "focused", "Allow once"); !focused {
			return fmt.Errorf("the keyboard has not reached Allow once: %w", err)
		}
		return nil
	})
	w.press("Return")
	site.Await(t, 1)
	site.Expect(t, "apple,plum")
}
