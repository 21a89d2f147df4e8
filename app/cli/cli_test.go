package cli

import (
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"errand/core/runner"
	"errand/core/script"
	"errand/internal/chrometest"
	"errand/internal/fixture"
	"errand/internal/modeltest"
)

func variableFor(t *testing.T, file, typed string) string {
	t.Helper()
	automation, err := loadFile(file)
	check(t, err)
	i := slices.IndexFunc(automation.Variables, func(v script.Variable) bool { return v.Default == typed })
	if i < 0 {
		t.Fatalf("no variable holds %q: %+v", typed, automation.Variables)
	}
	return automation.Variables[i].Name
}

func TestRunSaveAndReplayWithNoModel(t *testing.T) {
	setUp(t)
	shop := fixture.Shop(t)
	model := fixture.Model(t, func(p modeltest.Prompt) modeltest.Reply {
		if p.Shows("Thank you") {
			return modeltest.Done("Ordered.\x1b[2J")
		}
		return modeltest.Act(p.Input("Your name", "Ada"), p.Input("Email", "ada@example.com"), p.Select("Size", "Large"), p.Click("Gift wrap"), p.Click("Place order"))
	})
	run := decode[report](start(t, "run", "Order a gear at "+shop.URL, "--model", scriptedModel, "--save", "order.json",
		"--yes", "--option", "use_judge=false", "--headless", "--json").exits(0))
	if run.Status != "done" || !strings.HasPrefix(*run.Result, "Ordered.") || run.Saved != "order.json" {
		t.Errorf("the run gave %+v", run)
	}
	model.SwitchOff()
	requests := len(model.Requests())

	name := variableFor(t, "order.json", "Ada")
	replay := decode[map[string]any](start(t, "replay", "order.json", "--var", name+"=Hopper, Grace=1", "--headless", "--json").exits(0))
	for field, kind := range map[string]string{"status": "string", "elapsed_ms": "float64", "steps": "[]interface {}", "downloads": "[]interface {}", "outputs": "map[string]interface {}"} {
		if fmt.Sprintf("%T", replay[field]) != kind {
			t.Errorf("%s is %#v", field, replay[field])
		}
	}
	start(t, "runs", "save", fmt.Sprint(run.RunID), "--name", "My order").exits(0)
	start(t, "replay", "my order", "--headless", "--browser", "guest").exits(0)

	var got []string
	for _, order := range shop.Orders() {
		got = append(got, fmt.Sprint(order.Name, "/", order.Size, "/", order.GiftWrap))
	}
	if want := []string{"Ada/Large/true", "Hopper, Grace=1/Large/true", "Ada/Large/true"}; !slices.Equal(got, want) || len(model.Requests()) != requests {
		t.Errorf("the shop received %q; the replays made %d model requests", got, len(model.Requests())-requests)
	}
	expectText(t, &start(t, "runs").exits(0).stdout, "Order a gear at", "My order")
	shown := start(t, "runs", "show", fmt.Sprint(run.RunID)).exits(0)
	expectText(t, &shown.stdout, "Errand's own browser", "Place order", "Ordered.")
	if strings.Contains(shown.stdout.String(), "\x1b") {
		t.Error("a model's control character reached the terminal")
	}
}

func TestDemoDoctorAndObserveNeedNoModel(t *testing.T) {
	setUp(t)
	expectText(t, &start(t, "demo").exits(0).stdout, "server received order 1001: 3 × Large gear")
	expectText(t, &start(t, "doctor").exits(0).stdout, "Data folder  ok", "Browser      ok", "Model        skipped")
	page := decode[runner.Observation](start(t, "observe", fixture.Shop(t).URL, "--repeat", "3", "--headless", "--json").exits(0))
	if !strings.Contains(page.Text, `button "Place order"`) || page.ElapsedMS <= 0 {
		t.Errorf("observe gave %+v", page)
	}
}

func TestBadInputIsRefusedBeforeAnyWork(t *testing.T) {
	setUp(t)
	t.Setenv("ERRAND_CHROME", "/no/browser/is/needed")
	writeFile(t, "good.json", `[{"navigate": {"url": "http://127.0.0.1:1"}}]`)
	writeFile(t, "cut.json", "[\n{\"navigate\": {")
	writeFile(t, "odd.json", `[{"teleport": {}}]`)
	writeFile(t, "secret.json", `{"variables": [{"name": "pin", "secret": true, "site": "a.example"}],
		"initial_actions": [{"input": {"text": "{{pin}}", "target": {"kind": "textbox", "name": "PIN"}}}]}`)
	for command, says := range map[string]string{
		"":                                       "needs a command",
		"reply good.json":                        "replay",
		"replay --speed 2 good.json":             "--speed",
		"replay":                                 "FILE or NAME is missing",
		"replay nothing.json":                    "no file or saved automation",
		"replay cut.json":                        "line 2",
		"replay odd.json":                        "teleport",
		"replay secret.json":                     "ERRAND_SECRET_PIN",
		"replay good.json --var colour=red":      "colour",
		"replay good.json --var colour":          "NAME=VALUE",
		"replay good.json --step-timeout 0s":     "--step-timeout",
		"replay good.json --cdp-url=":            "--cdp-url is empty",
		"replay good.json --cdp-url 9222":        "not the address of a browser",
		"replay good.json --browser cloud":       "cannot use the browser",
		"replay good.json --allow-site a*.com":   "not the name of a site",
		"sites block a.com ftp://b.com":          "not the name of a site",
		"sites remove allow a.com":               "no “a.com” on the allow list",
		"sites revoke a.com":                     "no such standing approval",
		"run task":                               "No model has been chosen",
		"run two words":                          "quotes",
		"run task --model gpt":                   "ollama:NAME",
		"run task --option speed=2":              "speed",
		"run task --secret pin@a.example":        "ERRAND_SECRET_PIN",
		"run task --save no/such/folder.json":    "cannot save",
		"record --url a.example":                 "--save",
		"record --url a.example --save .":        "cannot save",
		"record --url file:///etc --save a.json": "not a web address",
		"observe a.example --repeat 0":           "--repeat",
		"runs show 7":                            "no run 7",
	} {
		p := start(t, append(strings.Fields(command), "--json")...).exits(2)
		if result := decode[report](p); result.Status != "error" || !strings.Contains(result.Error, says) || result.Problem.Next == "" {
			t.Errorf("errand %s said %q, without %q or a next step", command, result.Error, says)
		}
	}
	if listed := decode[map[string][]runner.Run](start(t, "runs", "--json").exits(0)); len(listed["runs"]) != 0 {
		t.Errorf("refused commands left %+v", listed)
	}
	if help := decode[map[string]string](start(t, "replay", "--help", "--json").exits(0)); !strings.Contains(help["help"], "--step-timeout") {
		t.Errorf("the help is %q", help)
	}
}

func TestEachMissingPieceGetsASentenceAndANextStep(t *testing.T) {
	for code, breakIt := range map[string]func(*testing.T, *modeltest.Server) []string{
		"no_browser": func(t *testing.T, _ *modeltest.Server) []string {
			t.Setenv("ERRAND_CHROME", "")
			t.Setenv("PATH", t.TempDir())
			return []string{"--headless"}
		},
		"no_display": func(*testing.T, *modeltest.Server) []string { return nil },
		"model_unreachable": func(_ *testing.T, model *modeltest.Server) []string {
			model.SwitchOff()
			return []string{"--headless"}
		},
		"model_key": func(t *testing.T, model *modeltest.Server) []string {
			model.RequireKey("sk-right")
			t.Setenv("OPENAI_API_KEY", "sk-wrong")
			return []string{"--headless", "--model", "openai:" + modeltest.Name}
		},
	} {
		t.Run(code, func(t *testing.T) {
			setUp(t)
			writeFile(t, "kept.json", "before")
			flags := append([]string{"--json", "--model", scriptedModel}, breakIt(t, fixture.Model(t, modeltest.Always(modeltest.Done("No."))))...)
			p := start(t, append([]string{"run", "Order a gear at " + fixture.Shop(t).URL, "--save", "kept.json"}, flags...)...).exits(1)
			result := decode[report](p)
			if result.Status != "stopped" || result.Problem.Code != code || result.Problem.Next == "" {
				t.Errorf("the problem is %+v", result.Problem)
			}
			expectText(t, &p.stderr, result.Error)
			if kept, _ := os.ReadFile("kept.json"); string(kept) != "before" {
				t.Errorf("a failed run wrote %q", kept)
			}
			if code != "no_display" {
				expectText(t, &start(t, append([]string{"doctor"}, flags...)...).exits(1).stdout, `"code":"`+code+`"`)
			}
		})
	}
}

// writeBrokenOrder writes an order whose second step seeks a button that the shop does not have.
func writeBrokenOrder(t *testing.T, address string) {
	writeFile(t, "order.json", `[{"navigate": {"url": "`+address+`"}},
		{"click": {"target": {"kind": "button", "name": "Add to basket"}}},
		{"input": {"text": "Ada", "target": {"kind": "textbox", "name": "Your name"}}},
		{"input": {"text": "ada@example.com", "target": {"kind": "textbox", "name": "Email"}}},
		{"click": {"target": {"kind": "button", "name": "Place order"}}}]`)
}

func TestAStoppedReplaySaysWhereAndShowsThePage(t *testing.T) {
	setUp(t)
	shop := fixture.Shop(t)
	writeBrokenOrder(t, shop.URL)
	p := start(t, "replay", "order.json", "--headless", "--json", "--step-timeout", "3s").exits(1)
	result := decode[report](p)
	if result.Status != "stopped" || len(result.Steps) != 2 || !strings.Contains(result.Steps[1].Error, "Add to basket") || len(shop.Orders()) != 0 {
		t.Errorf("the replay gave %+v", result)
	}
	expectText(t, &p.stderr, "Stopped at step 2", result.Picture)
	picture, err := os.Open(result.Picture)
	check(t, err)
	defer picture.Close()
	_, err = jpeg.Decode(picture)
	check(t, err)
}

func TestAPersonAtATerminalContinuesAStoppedReplay(t *testing.T) {
	setUp(t)
	shop := fixture.Shop(t)
	writeBrokenOrder(t, shop.URL)
	atTerminal(t, "replay", "order.json", "--headless", "--step-timeout", "3s").answers("[t/h/Q]", "t").answers("[t/h/Q]", "H").exits(0)
	if len(shop.Orders()) != 1 {
		t.Errorf("the orders are %v", shop.Orders())
	}
}

func TestOnlyAYesApproves(t *testing.T) {
	setUp(t)
	var deleted atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			deleted.Add(1)
		}
		fmt.Fprint(w, `<!doctype html><form method=post onsubmit="return confirm('Delete it?')"><button>Delete</button></form>`)
	}))
	defer site.Close()
	writeFile(t, "delete.json", `[{"navigate": {"url": "`+site.URL+`"}}, {"click": {"target": {"kind": "button", "name": "Delete"}}}]`)
	command := []string{"replay", "delete.json", "--cdp-url", chrometest.Endpoint(t)}

	expectText(t, &start(t, command...).exits(1).stderr, "Delete it?", "no terminal")
	atTerminal(t, command...).answers("Approve?", "yesterday").sees("Type one of").answers("Approve?", "").answers("[t/h/Q]", "").exits(1)
	if deleted.Load() != 0 {
		t.Fatal("it was deleted with no yes")
	}
	start(t, append(command, "--yes")...).exits(0)
	atTerminal(t, command...).answers("Approve?", "y").exits(0)
	if deleted.Load() != 2 {
		t.Errorf("after two yeses, %d were deleted", deleted.Load())
	}
}

func TestCtrlCCancelsARunAndAKilledOneShowsAsInterrupted(t *testing.T) {
	setUp(t)
	shop := fixture.Shop(t)
	model := fixture.Model(t, modeltest.Always(modeltest.Reply{Hang: true}))
	stored := func(id string) runner.Run { return decode[runner.Run](start(t, "runs", "show", id, "--json").exits(0)) }
	stuck := func(calls int, flags ...string) *process {
		p := start(t, append([]string{"run", "Look at " + shop.URL, "--model", scriptedModel, "--json"}, flags...)...)
		await(t, "the model to be asked", func() bool { return model.Calls() == calls })
		p.stderr.await(t, "  1. ")
		return p
	}

	result := decode[report](stuck(1, "--headless").signal(syscall.SIGINT).exits(1))
	if run := stored("1"); run.Status != runner.StatusCancelled || result.Problem.Code != "cancelled" {
		t.Errorf("after Ctrl-C the run is %+v, and the problem %+v", run, result.Problem)
	}
	if _, err := os.Lstat("data/profiles/default/SingletonLock"); err == nil {
		t.Error("the browser was not closed cleanly")
	}

	p := stuck(2, "--cdp-url", chrometest.Endpoint(t))
	if run := stored("2"); run.Status != runner.StatusRunning {
		t.Errorf("another process's run is %s", run.Status)
	}
	p.signal(syscall.SIGKILL).exits(-1)
	if run := stored("2"); run.Status != runner.StatusInterrupted || len(run.Steps) != 1 || run.CanSave {
		t.Errorf("after a kill the run is %+v", run)
	}
}
