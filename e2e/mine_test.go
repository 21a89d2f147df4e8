//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"errand/internal/chrometest"
	"errand/internal/modeltest"
)

// openMyChrome starts an ordinary browser whose owner has already ticked the switch, on any free port.
func (c *computer) openMyChrome(address string) {
	c.t.Helper()
	folder := c.path("my-chrome")
	if err := os.Mkdir(folder, 0o700); err != nil {
		c.t.Fatal(err)
	}
	for name, content := range map[string]string{
		"Local State": `{"devtools":{"remote_debugging":{"user-enabled":true}}}`, "DevToolsActivePort": "0\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			c.t.Fatal(err)
		}
	}
	cmd := exec.Command(chrometest.Path(c.t), "--user-data-dir="+folder, "--no-first-run", "--no-default-browser-check", address)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	cmd.Env = c.browser.environment(c.home)
	start(c.t, cmd)
	c.browser.front("Gear shop")
}

func TestMyChromeIsConnectedAndHandsOverATab(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, orderGear)
	w := c.open()
	w.click("Working in")
	w.see("Guest browser")
	w.click("My Chrome")
	w.see("Open it as you usually do.", "chrome://inspect/#remote-debugging")
	c.openMyChrome(shop.URL)
	w.click("Connect")
	w.see("Go to Chrome and choose Allow.")
	c.allow(w)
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
