//go:build e2e

package e2e

import (
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"errand/internal/modeltest"
)

func TestSettingsExplainAWrongKeyAndKeepTheRightOne(t *testing.T) {
	shop := newShop(t)
	c := newComputer(t, orderGear)
	c.model.RequireKey("right-key")

	w := c.open()
	w.fill("What should I do?", "Order a gear at "+shop.URL)
	w.click("Start") // With no model chosen, this offers the list.
	w.click("Model settings…")

	w.click("OpenAI or compatible")
	w.fill("Address", c.model.OpenAIURL())
	w.fill("Key", "wrong-key")
	w.fill("Model", modeltest.Name)
	w.click("Test")
	expect(w, "alerts", "key", 1)
	w.fill("Key", "right-key")
	w.click("Test")
	w.see("is ready to use.")
	w.click("Save model settings")
	w.choosePassphrase()
	w.see("Saved", "Your key is in the vault.")
	w.click("Check-up")
	w.click("Check now")
	w.see("Data folder", c.path("data"))
	expect(w, "alerts", "", 0)

	// The task that could not start is still in its box.
	w.press("ctrl+1")
	w.click("Start")
	w.click("Allow once")
	w.see("The gear is ordered.")
	shop.requireOrders("name=Ada")
}

func TestAMissingBrowserIsExplained(t *testing.T) {
	c := newComputer(t, nil)
	c.env = append(c.env, "ERRAND_CHROME="+c.path("no-such-browser"))

	w := c.open()
	w.click("Try an example")
	expect(w, "alerts", "browser", 1)
	w.click("Open Settings")
	w.see("Browser program")
}

func TestAnUnusableDataFolderIsExplained(t *testing.T) {
	c := newComputer(t, nil)
	if err := os.WriteFile(c.path("data"), []byte("a file, not a folder"), 0o600); err != nil {
		t.Fatal(err)
	}

	w := c.open()
	w.see("Errand could not start")
	expect(w, "alerts", "folder", 1)
}

func TestWithNoDisplayErrandSaysSo(t *testing.T) {
	cmd := exec.Command(shipped)
	home := t.TempDir()
	cmd.Env = append((&display{}).environment(home), "ERRAND_DATA_DIR="+home)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "no display") || strings.Contains(string(output), "goroutine") {
		t.Errorf("Errand ended with %v and said: %s", cmd.ProcessState, output)
	}
}

func TestTheShippedProgramOpensNoInspector(t *testing.T) {
	c := newComputer(t, nil)
	address := freeAddress(t)
	cmd := exec.Command(shipped)
	cmd.Env = slices.Concat(c.desktop.environment(c.home), c.env, []string{"WEBKIT_INSPECTOR_HTTP_SERVER=" + address})
	start(t, cmd)
	// WebKit opens the port as it starts, which is before there is a window.
	c.desktop.front("Errand")
	if conn, err := net.Dial("tcp", address); err == nil {
		_ = conn.Close()
		t.Error("the inspector is listening")
	}
}
