//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

const passphrase = "four odd words"

// choosePassphrase sets the vault up, since the tests' desktop has no keychain.
func (w *window) choosePassphrase() {
	w.t.Helper()
	w.see("no keychain")
	w.fill("New passphrase", passphrase)
	w.fill("The same again", passphrase)
	w.press("Return")
}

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

	w.see("Keep “Member PIN”")
	w.click("Keep in the vault")
	w.choosePassphrase()
	w.see("Kept in your vault.")
	w.quit()

	// The vault is locked again, and once it is open nothing else is asked.
	w = c.open()
	w.click("Run")
	w.fill("Passphrase", "not the passphrase")
	w.press("Return")
	w.see("That is not the vault's passphrase.")
	w.fill("Passphrase", passphrase)
	w.press("Return")
	w.see("Finished 4 steps.")
	shop.requireOrders(byHand, "name=Ada&pin="+pin)
	if got := len(c.model.Requests()); got != 0 {
		t.Errorf("recording and replaying sent the model %d requests", got)
	}

	w.click("Settings")
	w.click("Secrets")
	w.see("Member PIN", "The vault is open.")
	w.click("Forget")
	w.see("Forget this secret?")
	w.click("Forget")
	w.see("Nothing is kept yet.")
	w.click("Home")
	w.click("Run")
	w.see("Runs in")
	w.fill("Member PIN", "mandarin-77")
	w.press("Return")
	w.see("Finished 4 steps.")
	shop.requireOrders(byHand, "name=Ada&pin="+pin, "name=Ada&pin=mandarin-77")
	// Settings has looked for Ollama since, so only requests for a reply count.
	if got := c.model.Calls(); got != 0 {
		t.Errorf("replaying asked the model %d times", got)
	}
}
