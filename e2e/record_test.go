//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

func TestARecordingIsSavedAndReplays(t *testing.T) {
	const pin = "tangerine-4821"
	shop := newShop(t)
	shop.members.Store(true)
	c := newComputer(t, nil)
	c.model.SwitchOff()

	w := c.open()
	w.fill("Website to start at", shop.URL)
	w.click("Record")
	w.see("Do the job in the browser")

	c.clickInShop("Your name")
	c.browser.write("Ada")
	c.clickInShop("Member PIN")
	c.browser.write(pin)
	c.clickInShop("Gift wrap")
	w.seeSteps("127.0.0.1", "Ada", "Member PIN", "Gift wrap")
	w.click("Undo last step")
	w.seeSteps("127.0.0.1", "Ada", "Member PIN")

	w.click("Pause")
	w.see("Nothing you do is being recorded.")
	c.clickInShop("Newsletter")
	// The page handles input in order, so once it has felt the pointer move on, it has had the click.
	c.pointInShop("Place order")
	w.click("Resume")
	w.see("Do the job in the browser")

	c.clickInShop("Place order")
	byHand := "name=Ada&news=on&pin=" + pin + "&wrap=on"
	shop.requireOrders(byHand)
	w.seeSteps("127.0.0.1", "Ada", "Member PIN", "Place order")
	w.click("Stop and save")
	w.see("Run with these values")
	w.seeSteps("127.0.0.1", "Your name", "Member PIN", "Place order")
	if shown := w.text(); strings.Contains(shown, pin) {
		t.Errorf("the window shows the password: %s", shown)
	}

	// The password was not kept, so Run has to ask for it.
	w.click("Home")
	w.click("Run")
	w.fill("Member PIN", "mandarin-77")
	w.press("Return")
	w.see("Finished 4 steps.")
	shop.requireOrders(byHand, "name=Ada&pin=mandarin-77")
	if got := len(c.model.Requests()); got != 0 {
		t.Errorf("recording and replaying sent the model %d requests", got)
	}
}
