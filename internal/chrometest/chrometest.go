// Package chrometest gives tests a real Chromium that reaches nothing but this computer.
package chrometest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"errand/core/cdp"
)

// flags keep the browser off the network and away from the keyring. They are safe only on throw-away profiles.
const flags = `--disable-background-networking --disable-component-update --disable-sync --disable-quic ` +
	`--no-proxy-server --password-store=basic --lang=en-US --site-per-process ` +
	`'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'`

var shared struct {
	sync.Mutex
	dir     string
	browser *cdp.Browser
}

// Main runs a package's tests and then closes its shared browser. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	if shared.browser != nil {
		_ = shared.browser.Close()
		_ = os.RemoveAll(shared.dir)
	}
	os.Exit(code)
}

// Path returns a program that starts the real browser with its background networking off.
func Path(t testing.TB) string {
	t.Helper()
	return writeWrapper(t, t.TempDir())
}

func writeWrapper(t testing.TB, dir string) string {
	t.Helper()
	path, err := Wrapper(dir)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Wrapper is Path for a program that is not a test. It writes into dir.
func Wrapper(dir string) (string, error) {
	installed, err := cdp.Find(os.Getenv("CHROME_PATH"))
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "chrome")
	// No other test may fork while the file is open for writing, or running it fails with "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return path, os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' %s \"$@\"\n", installed, flags), 0o700)
}

// Browser returns the package's shared headless browser, with no cookies.
func Browser(t testing.TB) *cdp.Browser {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	var err error
	if shared.browser == nil {
		if shared.dir, err = os.MkdirTemp("", "errand-test-"); err != nil {
			t.Fatal(err)
		}
		options := cdp.LaunchOptions{Path: writeWrapper(t, shared.dir), ProfileDir: filepath.Join(shared.dir, "profile"), Headless: true}
		if shared.browser, err = cdp.Launch(context.Background(), options); err != nil {
			t.Fatal(err)
		}
	}
	if err := shared.browser.ClearCookies(t.Context()); err != nil {
		t.Fatal(err)
	}
	return shared.browser
}

// Endpoint starts a headless browser of the test's own, and returns its http debugging address.
func Endpoint(t testing.TB) string {
	t.Helper()
	address, _ := Running(t)
	return address
}

// Running is Endpoint, and also returns the browser's user-data folder.
func Running(t testing.TB) (address, profile string) {
	t.Helper()
	profile, err := os.MkdirTemp("", "errand-test-")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"--headless", "--remote-debugging-port=0", "--no-first-run", "--window-size=1280,900", "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	cmd := exec.Command(Path(t), append(args, "about:blank")...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		_ = os.RemoveAll(profile)
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if port, _, complete := strings.Cut(string(written), "\n"); complete {
			return "http://127.0.0.1:" + port, profile
		}
	}
	t.Fatal("the browser opened no debugging port")
	return "", ""
}
