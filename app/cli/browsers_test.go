package cli

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"errand/core/runner"
)

func TestACommandSaysThatItWaitsForAllow(t *testing.T) {
	setUp(t)
	folder := t.TempDir()
	t.Setenv("ERRAND_CHROME_DATA", folder)
	writeFile(t, "open.json", `[{"navigate": {"url": "about:blank"}}]`)
	expectText(t, &start(t, "replay", "open.json", "--browser", "mine").exits(1).stderr, "not open", "chrome://inspect/#remote-debugging")

	// This stands for Chrome's side of the dialog: the handshake hangs until it is answered.
	refuse := make(chan struct{})
	chrome := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") == "" {
			http.NotFound(w, r)
			return
		}
		select {
		case <-refuse:
			http.Error(w, "Connection rejected", http.StatusForbidden)
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(chrome.Close)
	check(t, os.Symlink(fmt.Sprint("host-", os.Getpid()), filepath.Join(folder, "SingletonLock")))
	expectText(t, &start(t, "browser", "connect").exits(1).stderr, "does not let Errand in yet")
	writeFile(t, filepath.Join(folder, "DevToolsActivePort"), fmt.Sprint(chrome.Listener.Addr().(*net.TCPAddr).Port, "\n/devtools/browser/1"))
	expectText(t, &start(t, "doctor", "--browser", "mine").exits(0).stdout, "Your Chrome is switched on")

	waiting := start(t, "replay", "open.json", "--tab", "inbox", "--json")
	waiting.stderr.await(t, "Choose Allow")
	waiting.signal(syscall.SIGINT).exits(1)
	close(refuse)
	expectText(t, &start(t, "browser", "tabs").exits(1).stderr, "was not allowed")
}

func TestProfilesAreManagedAtATerminal(t *testing.T) {
	setUp(t)
	t.Setenv("ERRAND_CHROME_DATA", t.TempDir())
	start(t, "browser", "add", "Work").exits(0)
	state := decode[runner.Browsers](start(t, "browser", "--profile", "work", "--json").exits(0))
	if state.InUse != "Errand's own browser, profile “Work”" || len(state.Profiles) != 2 || state.Mine.State != runner.MineClosed {
		t.Errorf("the state is %+v", state)
	}
	expectText(t, &start(t, "browser", "carry", "gmail.com").exits(1).stdout, "left out", "Google")
	expectText(t, &start(t, "browser", "sign-in").exits(1).stderr, "no screen")
	start(t, "browser", "remove", "work").exits(0)
	expectText(t, &start(t, "observe", "about:blank", "--profile", "Work").exits(2).stderr, "no browser profile called")
}
