//go:build unix

package cdp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"errand/core/problem"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// newHome returns the default folders of a new home, by the name of their browser.
func newHome(t *testing.T) map[string]string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"XDG_CONFIG_HOME", "CHROME_CONFIG_HOME", folderVariable} {
		t.Setenv(name, "")
	}
	folders := map[string]string{}
	for _, folder := range defaultFolders() {
		if folders[folder.name] == "" {
			folders[folder.name] = folder.dir
			must(t, os.MkdirAll(filepath.Join(folder.dir, "Default"), 0o700))
		}
	}
	return folders
}

// listen stands for a debugging server, and fails the test at anything that would raise the Allow dialog.
func listen(t *testing.T, answer http.HandlerFunc) (port string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" {
			t.Error("looking for the switch began a handshake")
		}
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	address, err := url.Parse(server.URL)
	must(t, err)
	return address.Port()
}

func TestTheSwitchIsFoundOnlyWhereItIsOn(t *testing.T) {
	folders := newHome(t)
	on := listen(t, http.NotFound)
	another := listen(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"webSocketDebuggerUrl": "ws://127.0.0.1/devtools/browser/another"}`)
	})
	run := func(name string) {
		must(t, os.Symlink(fmt.Sprint("host-", os.Getpid()), filepath.Join(folders[name], lockName)))
	}
	announce := func(name, port string, age time.Duration) {
		path, when := filepath.Join(folders[name], "DevToolsActivePort"), time.Now().Add(-age)
		must(t, os.WriteFile(path, []byte(port+"\n/devtools/browser/1f-2e"), 0o600), os.Chtimes(path, when, when))
	}
	expect := func(what, want string) {
		t.Helper()
		found, err := FindSwitch(t.Context())
		if found.Name != want && !problem.Is(err, want) {
			t.Errorf("%s gave %q, %v; want %s", what, found.Name, err, want)
		}
	}
	announce("Chrome", on, 0)
	expect("the file of a closed browser", CodeNotRunning)
	run("Chrome")
	announce("Chrome", on, time.Hour)
	expect("a file from before the browser started", CodeSwitchOff)
	announce("Chrome", another, -time.Minute)
	expect("a port that another browser has taken", CodeSwitchOff)
	announce("Chrome", "1@example.com", -time.Minute)
	expect("a file that names no port", CodeSwitchOff)
	announce("Chrome", on, -time.Minute)
	expect("a browser that is on", "Chrome")
	run("Brave")
	announce("Brave", on, -time.Hour)
	expect("the browser that took the port last", "Brave")
}

func TestAFolderThatCannotBeReadLeadsToTheUsualPort(t *testing.T) {
	port, read := usualPort, readFile
	t.Cleanup(func() { usualPort, readFile = port, read })
	usualPort, readFile = listen(t, http.NotFound), func(string) ([]byte, error) { return nil, os.ErrPermission }
	t.Setenv(folderVariable, t.TempDir())
	if found, err := FindSwitch(t.Context()); err != nil || found.host != "127.0.0.1:"+usualPort || found.socket != anySocket {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestAPolicyIsRead(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("policies are not files here")
	}
	b := brand{policies: t.TempDir()}
	for _, allowed := range []bool{false, true} {
		must(t, os.WriteFile(filepath.Join(b.policies, "office.json"), fmt.Appendf(nil, `{"RemoteDebuggingAllowed": %t}`, allowed), 0o600))
		if b.forbidden() == allowed {
			t.Errorf("with RemoteDebuggingAllowed %t, forbidden is the same", allowed)
		}
	}
}

func TestOnlyAUserDataFolderThatIsNotADefaultOneCanBeNamed(t *testing.T) {
	folders := newHome(t)
	linked, hollow, documents, inner, good := filepath.Join(t.TempDir(), "link"), t.TempDir(), t.TempDir(), t.TempDir(), t.TempDir()
	must(t, os.Symlink(folders["Edge"], linked), os.Symlink(filepath.Join(folders["Chrome"], "Default"), filepath.Join(hollow, "Default")),
		os.WriteFile(filepath.Join(documents, "letter.txt"), nil, 0o600), os.WriteFile(filepath.Join(inner, "Preferences"), nil, 0o600),
		os.WriteFile(filepath.Join(good, "Local State"), nil, 0o600))
	refused := []string{linked, filepath.Join(linked, "Default"), hollow, documents, inner, filepath.Join(good, "missing"), os.Getenv("HOME")}
	for _, dir := range folders {
		refused = append(refused, dir)
	}
	for _, dir := range refused {
		if err := CheckFolder(dir); !problem.Is(err, problem.BadInput) {
			t.Errorf("%s gave %v", dir, err)
		}
	}
	must(t, CheckFolder(good), CheckFolder(t.TempDir()))
}

func TestAFolderOfAnotherBrowserIsNotOpened(t *testing.T) {
	newHome(t)
	program := filepath.Join(t.TempDir(), "chrome")
	must(t, os.WriteFile(program, []byte("#!/bin/sh\necho Chromium 150.0.1.2\n"), 0o700))
	for _, c := range []struct {
		version, state string
		refused        bool
	}{{"150.0.9.9", "{}", false}, {"151.0.0.0", "{}", true}, {"149.1.80.1", `{"brave": {}}`, true}} {
		o := LaunchOptions{Path: program, ProfileDir: t.TempDir(), Borrowed: true, Headless: true}
		must(t, os.WriteFile(filepath.Join(o.ProfileDir, "Last Version"), []byte(c.version), 0o600), os.WriteFile(filepath.Join(o.ProfileDir, "Local State"), []byte(c.state), 0o600))
		if _, err := o.prepare(t.Context()); (err != nil) != c.refused {
			t.Errorf("%+v gave %v", c, err)
		}
	}
}

func TestTheBrowserIsNotToldErrandsSecrets(t *testing.T) {
	for _, name := range []string{"ERRAND_VAULT_PASSPHRASE", "ERRAND_VAULT_KEY", "ERRAND_TOKEN", "ERRAND_SECRET_PIN", "OPENAI_API_KEY"} {
		t.Setenv(name, "hush")
	}
	t.Setenv("LANG", "hush")
	p := newProcess("sh", []string{"-c", "env | grep hush"})
	if told, err := p.cmd.Output(); string(told) != "LANG=hush\n" {
		t.Errorf("it was told %q, %v", told, err)
	}
}
