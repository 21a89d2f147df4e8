//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"errand/internal/modeltest"
)

var secretName = regexp.MustCompile(`<secret>\w+</secret>`)

// again starts another task with the model that is already chosen.
func (w *window) again(task string) {
	w.t.Helper()
	w.click("Home")
	w.fill("What should I do?", task)
	w.press("Return")
}

func TestAnOrderWaitsForApprovalUntilItIsAlwaysAllowed(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, func(p modeltest.Prompt) modeltest.Reply {
		if strings.Contains(p.User, "was not approved") {
			return modeltest.GiveUp("I was told not to.")
		}
		return orderGear(p)
	})
	task, site := "Order at "+shop.URL, strings.TrimPrefix(shop.URL, "http://")

	w := c.open()
	w.startTask(task)
	w.see("Needs you", "Place order", "Ada", shop.URL, "pay and place orders at "+site)
	w.seePicture("The page that the question is about")
	w.click("No")
	w.see("Could not finish", "not approved")
	shop.requireOrders()

	w.click("Edit and try again")
	w.click("Start")
	w.click("Always for this site")
	w.see("The gear is ordered.")
	shop.requireOrders("name=Ada")

	w.again(task)
	w.see("The gear is ordered.")
	shop.requireOrders("name=Ada", "name=Ada")

	w.click("Settings")
	w.click("Sites")
	w.see(site, "Pay or order")
	w.click("Ask again")
	w.see("Nothing yet.")
	w.again(task)
	w.see("Allow once")
	w.click("Stop")
	w.see("You stopped this run.")
	shop.requireOrders("name=Ada", "name=Ada")
}

func TestTheListsKeepARunFromASite(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, nil)
	site := strings.TrimPrefix(shop.URL, "http://")

	w := c.open()
	record := func() {
		w.click("Home")
		w.fill("Website to start at", shop.URL)
		w.press("Return")
	}
	w.click("Settings")
	w.click("Sites")
	w.fill("Site to block", "*.*")
	w.press("Return")
	w.see("is not the name of a site")
	w.fill("Site to block", site)
	w.press("Return")
	expect(w, "value", "Site to block", "")
	record()
	w.see("on the list of blocked sites")

	w.click("Open Settings")
	w.click("Remove " + site)
	w.click("Remove")
	w.see("No site is blocked.")
	w.fill("Site to allow", "other.example")
	w.press("Return")
	expect(w, "value", "Site to allow", "")
	record()
	w.see("not on your allowed list")
	if got := shop.visits.Load(); got != 0 {
		t.Fatalf("the shop received %d requests while it was off limits", got)
	}

	w.click("Allow " + site)
	w.see("Allowed")
	record()
	c.clickInShop("Place order")
	shop.requireOrders("name=")
}

func TestThePersonAnswersTakesOverAndGivesBack(t *testing.T) {
	const pin = "quince-5512"
	shop := newShop(t)
	shop.members.Store(true)
	ask := func(question, want string) func(modeltest.Prompt) modeltest.Reply {
		return modeltest.Always(modeltest.Act(modeltest.Do("ask_user", map[string]any{"question": question, "want": want})))
	}
	c := newComputer(t, modeltest.InOrder(
		ask("Who is the gear for?", "text"),
		func(p modeltest.Prompt) modeltest.Reply {
			if !strings.Contains(p.User, "Grace") {
				t.Errorf("the model was not given the answer:\n%s", p.User)
			}
			return modeltest.Act(p.Input("Your name", "Grace"))
		},
		ask("What is the member PIN?", "secret"),
		func(p modeltest.Prompt) modeltest.Reply {
			return modeltest.Act(p.Input("Member PIN", secretName.FindString(p.User)))
		},
		ask("Please choose the wrapping.", "help"),
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Place order")) },
		orderGear,
	))

	w := c.open()
	w.startTask("Order at " + shop.URL)
	w.see("Who is the gear for?")
	w.fill("Your answer", "Grace")
	w.click("Send")
	w.see("What is the member PIN?")
	w.fill("Password or code", pin)
	w.click("Send")
	w.see("Errand needs you", "Please choose the wrapping.")
	w.click("Take over")
	w.see("You have the browser.")
	c.clickInShop("Gift wrap")
	w.see("Gift wrap", "You did this")
	w.click("Give back")
	w.see("Allow once")
	if shown := w.text(); strings.Contains(shown, pin) {
		t.Errorf("the window shows the PIN: %s", shown)
	}
	w.click("Allow once")
	w.see("The gear is ordered.")
	shop.requireOrders("name=Grace&pin=" + pin + "&wrap=on")
}
