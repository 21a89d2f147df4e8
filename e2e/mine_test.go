//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/desktoptest"
)

func TestMyChromeIsConnectedAndHandsOverATab(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, orderGear)
	theirs := desktoptest.NewDisplay(t)
	config := filepath.Join(theirs.Home, ".config")
	c.env = append(c.env, "ERRAND_CHROME_DATA="+filepath.Join(config, "chromium"))

	w := c.open()
	showing := func(text string) func() bool { return func() bool { return strings.Contains(w.text(), text) } }
	w.click("Working in")
	w.see("Guest browser")
	w.click("My Chrome")
	w.see("Open it as you usually do.", "chrome://inspect/#remote-debugging")
	chrome := theirs.StartChrome(false, shop.URL)
	chrome.AwaitFront("Gear shop")
	w.click("Connect")
	w.see("Go to Chrome and choose Allow.")
	chrome.Refuse(showing("Errand was not allowed"))
	w.see("Errand was not allowed")
	w.click("Connect")
	chrome.Allow(showing("Errand is connected"))
	w.click("Done")

	w.click("Work on this page…")
	w.see(shop.URL)
	w.click("Gear shop")
	w.see("Your tab: Gear shop")
	w.startTask("Order a gear here")
	w.click("Allow once")
	w.see("The gear is ordered.")
	shop.requireOrders("name=Ada")

	w.click("Settings")
	w.click("Browsers")
	w.see("Errand is connected")
	w.click("Add a profile")
	w.fill("Name", "Work")
	w.press("Return")
	w.click("Bring sign-ins over to Work")
	w.fill("Sites", "127.0.0.1, google.com")
	w.press("Return")
	w.see("127.0.0.1 was brought over", "google.com was left out")
	w.click("Done")
	w.click("Working in")
	w.click("Errand’s own: Work")
	w.click("Home")
	w.fill("Website to start at", shop.URL+"/account")
	w.press("Return")
	eventually(t, shop.sawMember)
}
