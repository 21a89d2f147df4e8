//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"errand/internal/chrometest"
	"errand/internal/modeltest"
)

const (
	shipped = "../build/bin/errand"
	// program is the same, except that it lets WebKit's inspector in.
	program = shipped + "-e2e"
)

// computer is one person's machine, with Errand, a browser and a model. Its files last across restarts.
type computer struct {
	t     *testing.T
	home  string
	model *modeltest.Server
	// The browser has a display of its own, so that it cannot open on top of a click meant for Errand.
	desktop, browser *display
	// env is added to Errand's environment.
	env []string
}

func newComputer(t *testing.T, answer func(modeltest.Prompt) modeltest.Reply) *computer {
	t.Helper()
	// Not t.TempDir: WebKit's helpers may still be writing their caches when the test ends, which it punishes.
	home, err := os.MkdirTemp("", "errand-e2e-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	c := &computer{t: t, home: home, model: modeltest.Start(t, answer)}
	c.desktop, c.browser = newDisplay(t, home), newDisplay(t, home)

	wrapper := fmt.Sprintf("#!/bin/sh\necho $$ >>'%s'\nDISPLAY=%s exec '%s' \"$@\"\n",
		c.path("browser-pids"), c.browser.name, chrometest.Path(t))
	if err := os.WriteFile(c.path("chrome"), []byte(wrapper), 0o700); err != nil {
		t.Fatal(err)
	}
	c.env = []string{
		"ERRAND_DATA_DIR=" + c.path("data"), "ERRAND_CHROME=" + c.path("chrome"),
		"OLLAMA_HOST=" + c.model.URL, "OPENAI_BASE_URL=" + c.model.OpenAIURL(),
	}
	return c
}

func (c *computer) path(name string) string { return filepath.Join(c.home, name) }

// open starts Errand and waits for its window.
func (c *computer) open() *window {
	c.t.Helper()
	address := freeAddress(c.t)
	cmd := exec.Command(program)
	cmd.Env = slices.Concat(c.desktop.environment(c.home), c.env, []string{"WEBKIT_INSPECTOR_HTTP_SERVER=" + address})
	if *dark {
		cmd.Env = append(cmd.Env, "GTK_THEME=Adwaita:dark")
	}
	log, err := os.CreateTemp(c.home, "log")
	if err != nil {
		c.t.Fatal(err)
	}
	cmd.Stdout, cmd.Stderr = log, log
	c.t.Cleanup(func() {
		_ = log.Close()
		if printed, _ := os.ReadFile(log.Name()); c.t.Failed() {
			c.t.Logf("Errand printed:\n%s", printed)
		}
	})

	w := &window{t: c.t, display: c.desktop, process: start(c.t, cmd)}
	w.id = c.desktop.front("Errand")
	eventually(c.t, func() (err error) {
		w.inspector, err = inspect(c.t.Context(), address)
		return err
	})
	c.t.Cleanup(func() { _ = w.inspector.conn.CloseNow() })
	if *small {
		w.do("windowsize", "--sync", w.id, 900, 600)
	}
	expect(w, "drawn", "", true)
	return w
}

// requireBrowserGone fails unless Errand started a browser and every one that it started has ended.
func (c *computer) requireBrowserGone() {
	c.t.Helper()
	pids, err := os.ReadFile(c.path("browser-pids"))
	if err != nil {
		c.t.Fatal(err)
	}
	for field := range strings.FieldsSeq(string(pids)) {
		if pid, _ := strconv.Atoi(field); syscall.Kill(pid, 0) == nil {
			c.t.Fatalf("the browser (process %d) outlived the window", pid)
		}
	}
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}
