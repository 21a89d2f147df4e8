package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"errand/core/guard"
	"errand/internal/chrometest"
)

type params = map[string]any

// person works in a tab as a second DevTools client, with trusted input.
type person struct {
	t    *testing.T
	conn *websocket.Conn
	id   int
}

func personAt(t *testing.T, endpoint, address string) *person {
	t.Helper()
	type tab struct{ URL, WebSocketDebuggerURL string }
	var tabs []tab
	i := -1
	await(t, "the tab", func() bool {
		response, err := http.Get(endpoint + "/json/list")
		check(t, err)
		defer response.Body.Close()
		check(t, json.NewDecoder(response.Body).Decode(&tabs))
		i = slices.IndexFunc(tabs, func(tab tab) bool { return tab.URL == address+"/" })
		return i >= 0
	})
	conn, _, err := websocket.Dial(t.Context(), tabs[i].WebSocketDebuggerURL, nil) //nolint:bodyclose // the library closes it
	check(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	p := &person{t: t, conn: conn}
	p.sees("body")
	return p
}

// sees waits for a page that has this element. Chrome drops input until it has drawn the page.
func (p *person) sees(selector string) {
	p.t.Helper()
	await(p.t, selector, func() bool {
		seen := p.call("Runtime.evaluate", params{"expression": fmt.Sprintf(
			`!!document.querySelector(%q) && performance.getEntriesByType("paint").length > 0`, selector)})
		return seen["result"].(params)["value"] == true
	})
}

func (p *person) send(method string, with params) {
	p.t.Helper()
	p.id++
	check(p.t, wsjson.Write(p.t.Context(), p.conn, params{"id": p.id, "method": method, "params": with}))
}

func (p *person) call(method string, with params) params {
	p.t.Helper()
	p.send(method, with)
	for {
		var reply struct {
			ID            int
			Result, Error params
		}
		check(p.t, wsjson.Read(p.t.Context(), p.conn, &reply))
		if reply.Error != nil {
			p.t.Fatalf("%s: %v", method, reply.Error)
		}
		if reply.ID == p.id {
			return reply.Result
		}
	}
}

func (p *person) element(selector string) params {
	found := p.call("Runtime.evaluate", params{"expression": fmt.Sprintf("document.querySelector(%q)", selector)})
	return params{"objectId": found["result"].(params)["objectId"]}
}

func (p *person) click(selector string) {
	quad := p.call("DOM.getContentQuads", p.element(selector))["quads"].([]any)[0].([]any)
	x, y := (quad[0].(float64)+quad[4].(float64))/2, (quad[1].(float64)+quad[5].(float64))/2
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.call("Input.dispatchMouseEvent", params{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

func (p *person) fill(selector, text string) {
	p.click(selector)
	p.call("Input.insertText", params{"text": text})
}

func (p *person) pick(selector, path string) {
	with := p.element(selector)
	with["files"] = []string{path}
	p.call("DOM.setFileInputFiles", with)
}

// startOffice serves a form, and returns its address and what it has received.
func startOffice(t *testing.T) (address string, received func() []string) {
	var mu sync.Mutex
	var forms []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprint(w, `<!doctype html><form method=post enctype=multipart/form-data>
				<p><label>User <input name=user></label> <p><label>Password <input type=password name=password></label>
				<p><label>Receipt <input type=file name=receipt></label> <p><label><input type=checkbox name=urgent> Urgent</label>
				<p><button>Send</button></form>`)
			return
		}
		form := r.FormValue("user") + "/" + r.FormValue("password") + "/" + r.FormValue("urgent")
		if _, file, err := r.FormFile("receipt"); err == nil {
			form += file.Filename
		}
		mu.Lock()
		defer mu.Unlock()
		forms = append(forms, form)
		fmt.Fprint(w, "<!doctype html><h1>Received</h1>")
	}))
	t.Cleanup(server.Close)
	return server.URL, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(forms)
	}
}

func TestARecordingReplaysWithItsSecretAndOnlyAllowedFiles(t *testing.T) {
	setUp(t)
	office, received := startOffice(t)
	endpoint := chrometest.Endpoint(t)
	receipt, _ := filepath.Abs("receipt.txt")
	writeFile(t, receipt, "12.50")

	recording := start(t, "record", "--cdp-url", endpoint, "--url", office, "--save", "claim.json")
	recording.stdout.await(t, "recording\n")
	me := personAt(t, endpoint, office)
	me.fill("[name=user]", "ada")
	me.fill("[name=password]", password)
	me.pick("[name=receipt]", receipt)
	me.click("button")
	recording.stderr.await(t, "Send")
	await(t, "the form", func() bool { return len(received()) == 1 })
	recording.signal(syscall.SIGINT).exits(0)

	automation, err := loadFile("claim.json")
	check(t, err)
	for _, v := range automation.Variables {
		if v.Secret {
			t.Setenv(guard.SecretVariable(v.Name), password)
		}
	}
	start(t, "replay", "claim.json", "--cdp-url", endpoint).exits(1).stderr.await(t, "--allow-file")
	start(t, "replay", "claim.json", "--cdp-url", endpoint, "--allow-file", receipt, "--var", variableFor(t, "claim.json", "ada")+"=grace").exits(0)
	start(t, "runs", "save", "1").exits(0)
	start(t, "replay", "claim", "--cdp-url", endpoint).exits(0)
	rest := "/" + password + "/receipt.txt"
	if want := []string{"ada" + rest, "grace" + rest, "ada" + rest}; !slices.Equal(received(), want) {
		t.Errorf("the office received %q", received())
	}

	for _, path := range []string{"claim.json", "data/errand.db"} {
		data, err := os.ReadFile(path)
		check(t, err)
		if bytes.Contains(data, []byte(password)) || strings.Contains(recording.stderr.String(), password) {
			t.Errorf("the password is in %s or on stderr", path)
		}
	}
}

func TestARecordingKeepsItsStepsWhenChromeOrErrandDies(t *testing.T) {
	for name, end := range map[string]func(*testing.T, *person, *process){
		"chrome": func(_ *testing.T, me *person, recording *process) {
			me.send("Browser.close", params{})
			recording.exits(0)
		},
		"errand": func(t *testing.T, _ *person, recording *process) {
			recording.signal(syscall.SIGKILL).exits(-1)
			start(t, "runs", "save", "1", "--save", "claim.json").exits(0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			setUp(t)
			office, _ := startOffice(t)
			endpoint := chrometest.Endpoint(t)
			recording := start(t, "record", "--cdp-url", endpoint, "--url", office, "--save", "claim.json", "--json")
			recording.stderr.await(t, "recording\n")
			me := personAt(t, endpoint, office)
			me.fill("[name=user]", "ada")
			recording.stderr.await(t, "ada")
			me.click("[name=urgent]")
			recording.stderr.await(t, "Urgent")
			end(t, me, recording)
			variableFor(t, "claim.json", "ada")
		})
	}
}

func TestKeysAtATerminalPauseUndoAndFinishARecording(t *testing.T) {
	setUp(t)
	office, _ := startOffice(t)
	endpoint := chrometest.Endpoint(t)
	recording := atTerminal(t, "record", "--cdp-url", endpoint, "--url", office, "--save", "claim.json").sees("Keys here")
	me := personAt(t, endpoint, office)
	me.fill("[name=user]", "ada")
	me.click("[name=urgent]")
	recording.sees("Urgent").types("u").sees("taken back").types("p").sees("Paused")
	me.click("[name=urgent]")
	recording.types("s").sees("Saved").exits(0)
	automation, err := loadFile("claim.json")
	check(t, err)
	if len(automation.Steps) != 2 || automation.Steps[1].Action != "input" {
		t.Errorf("the steps are %+v", automation.Steps)
	}
}
