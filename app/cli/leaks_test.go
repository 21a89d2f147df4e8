package cli

import (
	"bytes"
	"database/sql"
	"fmt"
	"html"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/andybalholm/brotli"

	"errand/core/vault"
	"errand/internal/fixture"
	"errand/internal/modeltest"
	"errand/internal/sitetest"
)

// startParrot serves a site that repeats its password in every way it can. While broken, its last button fails.
func startParrot(t *testing.T, broken *atomic.Bool) *sitetest.Site {
	site := sitetest.New(t, map[string]string{"/": `<title>Sign in</title><h1>Sign in</h1><form method=post action=/session>
		<label>Password <input type=password name=password></label><button>Sign in</button></form>`})
	site.Handle("/session", func(w http.ResponseWriter, r *http.Request) {
		given := r.FormValue("password")
		site.Note(given)
		http.Redirect(w, r, "/home/"+url.PathEscape(given)+"?p="+url.QueryEscape(given), http.StatusSeeOther)
	})
	site.Handle("/home/"+password, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		site.Write(w, strings.ReplaceAll(`<title>Home of PW</title><h1>Welcome</h1><p>You signed in with PW.</p>
			<label>Reminder <input name=reminder value="PW"></label>
			<p><button id=remind onclick="alert('It is ' + $('input').value)">Remind me</button>
			<p><a id=card href=/card>Get the card</a>
			<p><button id=test onclick="tell('tested')">Test it</button>`, "PW", html.EscapeString(password)))
	})
	site.Handle("/card", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "card " + password + ".txt"}))
		fmt.Fprint(w, "A card.")
	})
	site.Handle("/tell", func(w http.ResponseWriter, _ *http.Request) {
		if site.Note("tested"); broken.Load() {
			http.Error(w, "Error: "+password+" has expired.", http.StatusBadRequest)
		}
	})
	return site
}

// expectNoTrace searches the working folder, which holds the data folder and the saved automations.
func expectNoTrace(t *testing.T, after string) {
	t.Helper()
	check(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		if entry.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		if holdsPassword([]byte(path)) || holdsPassword(data) {
			t.Errorf("after %s, %s holds the password", after, path)
		}
		// What is inside a profile is Chrome's, and hidden by the folder above.
		if path != "." && info.Mode().Perm()&0o077 != 0 && !strings.HasPrefix(filepath.Dir(path), "data/profiles/") {
			t.Errorf("after %s, %s is %v", after, path, info.Mode())
		}
		return err
	}))

	db, err := sql.Open("sqlite", "file:data/errand.db?mode=ro")
	check(t, err)
	defer db.Close()
	rows, err := db.Query(`SELECT brotli FROM pages`)
	check(t, err)
	defer rows.Close()
	var pages []byte
	for rows.Next() {
		var packed []byte
		check(t, rows.Scan(&packed))
		page, err := io.ReadAll(brotli.NewReader(bytes.NewReader(packed)))
		check(t, err)
		pages = append(pages, page...)
	}
	check(t, rows.Err())
	if holdsPassword(pages) || !bytes.Contains(pages, []byte("You signed in with <secret>password</secret>")) {
		t.Errorf("after %s, the stored pages are:\n%s", after, pages)
	}
}

// openToPerson gives the browsers that Errand starts a debugging port, and returns how to find the latest.
func openToPerson(t *testing.T) (endpoint func() string) {
	dir := t.TempDir()
	log, wrapper := filepath.Join(dir, "log"), filepath.Join(dir, "chrome")
	check(t, os.WriteFile(wrapper, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' --remote-debugging-port=0 \"$@\" 2>'%s'\n", os.Getenv("ERRAND_CHROME"), log), 0o700))
	t.Setenv("ERRAND_CHROME", wrapper)
	return func() (address string) {
		await(t, "the debugging port", func() (found bool) {
			said, _ := os.ReadFile(log)
			_, rest, _ := strings.Cut(string(said), "DevTools listening on ws://")
			address, _, found = strings.Cut(rest, "/")
			return found
		})
		return "http://" + address
	}
}

func TestAPasswordThatAPageRepeatsIsFoundNowhere(t *testing.T) {
	for browser, source := range map[string]string{"own": "vault", "guest": "environment"} {
		t.Run(browser+" "+source, func(t *testing.T) {
			setUp(t)
			var broken atomic.Bool
			site := startParrot(t, &broken)
			model := fixture.Model(t, modeltest.InOrder(
				func(p modeltest.Prompt) modeltest.Reply {
					return modeltest.Act(p.Input("Password", "<secret>password</secret>"), p.Click("Sign in"))
				},
				func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Remind me")) },
				func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Get the card")) },
				func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Test it")) },
				func(p modeltest.Prompt) modeltest.Reply { return modeltest.Done(p.Page()) },
			))
			supply := func() {
				if source == "environment" {
					t.Setenv("ERRAND_SECRET_PASSWORD", password)
					return
				}
				t.Setenv(vault.PassphraseVariable, passphrase)
				feed(t, password, "secrets", "set", "password@"+site.URL).exits(0)
			}
			in := func(args ...string) []string { return append(args, "--browser", browser, "--headless") }
			ends := func(p *process, exit int) {
				t.Helper()
				expectUnseen(t, p.exits(exit))
				site.Expect(t, password, "tested")
				expectNoTrace(t, strings.Join(p.cmd.Args[1:3], " "))
			}

			supply()
			ends(start(t, in("run", "Test my password at "+site.URL, "--secret", "password@"+site.URL, "--model", scriptedModel,
				"--option", "use_judge=false", "--yes", "--save", "task.json", "--json")...), 0)
			for _, request := range model.Requests() {
				if holdsPassword(request.Body) {
					t.Errorf("the model was sent %s", request.Body)
				}
			}

			// With no vault, the recorder must learn the password from the typing alone.
			t.Setenv("ERRAND_SECRET_PASSWORD", "")
			endpoint := openToPerson(t)
			recording := start(t, in("record", "--url", site.URL, "--save", "recorded.json")...)
			recording.stdout.await(t, "recording\n")
			me := personAt(t, endpoint(), site.URL)
			me.fill("[name=password]", password)
			me.click("button")
			me.sees("#card")
			me.click("#card")
			await(t, "the download", func() bool { found, _ := filepath.Glob("data/downloads/2/card*"); return len(found) > 0 })
			me.click("#test")
			site.Await(t, 2)
			recording.stderr.await(t, "Test it")
			ends(recording.signal(syscall.SIGINT), 0)

			supply()
			ends(start(t, in("replay", "recorded.json")...), 0)
			broken.Store(true)
			stopped := start(t, in("replay", "task.json", "--json")...)
			ends(stopped, 1)
			expectText(t, &stopped.stderr, "<secret>password</secret> has expired")

			for id := range 4 {
				expectUnseen(t, start(t, "runs", "show", fmt.Sprint(id+1), "--json").exits(0))
			}
			start(t, "runs", "save", "2", "--name", "Kept", "--save", "export.json").exits(0)
			expectNoTrace(t, "saving")
		})
	}
}
