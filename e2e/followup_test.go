//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"errand/internal/modeltest"
)

func TestATaskThatIsNotConfirmedKeepsItsAnswerAndIsFollowedUp(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, modeltest.InOrder(
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Input("Your name", "Ada")) },
		modeltest.Always(modeltest.Done("I ordered the gear.")),
		func(p modeltest.Prompt) modeltest.Reply {
			if !strings.Contains(p.User, "Press the button too") {
				t.Errorf("the model was not given the follow-up:\n%s", p.User)
			}
			return modeltest.Act(p.Click("Place order"))
		},
		orderGear,
	))
	c.model.SetJudge(modeltest.InOrder(
		modeltest.Always(modeltest.Verdict(false, "The form was never sent.")),
		modeltest.Always(modeltest.Verdict(true, "")),
	))
	task := "Order a gear at " + shop.URL

	w := c.open()
	w.startTask(task)
	w.see("Not confirmed", "The form was never sent.", "I ordered the gear.", "Save as automation")
	shop.requireOrders()
	w.click("History")
	w.see("Not confirmed · Task")

	w.click(task)
	w.fill("What next?", "Press the button too")
	w.press("Return")
	w.click("Allow once")
	w.see("The gear is ordered.", "Confirmed by a second look", "Your follow-up")
	// The name was typed before the follow-up, so it went on in the same page.
	shop.requireOrders("name=Ada")
	w.click("Close the page")
	w.see("Its page is closed")
}
