//go:build e2e

package browsers

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/core/cdp"
	"errand/core/runner"
	"errand/internal/desktoptest"
	"errand/internal/modeltest"
)

func TestATaskRunsAndReplaysInThePersonsChromeAndLeavesItAsItWas(t *testing.T) {
	site, desktop := newOffice(t), desktoptest.NewDisplay(t)
	r := open(t, runner.Config{DataDir: t.TempDir()})
	mine := runner.BrowserUse{Browser: runner.BrowserMine}
	if run := await(t, r, start(t, r, mine, site.URL+"/desk", "Order"), runner.StatusStopped); run.Problem.Code != cdp.CodeNotRunning {
		t.Fatalf("with no Chrome open, the run gave %+v", run.Problem)
	}
	chrome := desktop.StartChrome(false, site.URL+"/sign-in", site.URL+"/notes")
	signIn(desktop)
	chrome.Until("the switch to be noticed", mineIs(t, r, runner.MineOn))

	refused := start(t, r, mine, site.URL+"/desk", "Order")
	chrome.Refuse(mineIs(t, r, runner.MineRefused))
	if run := await(t, r, refused, runner.StatusStopped); run.Problem.Code != cdp.CodeRefused {
		t.Fatalf("a refusal gave %+v", run.Problem)
	}
	// This run's dialog stays up, and must be the one that serves the next.
	stopped := start(t, r, mine, site.URL+"/desk", "Order")
	chrome.Until("the Allow dialog", chrome.Asking)
	check(t, r.Stop(stopped.ID))
	await(t, r, stopped, runner.StatusCancelled)
	site.Expect(t)

	midway, goOn := make(chan struct{}), make(chan struct{})
	model := modeltest.Start(t, modeltest.InOrder(
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Order"), p.Click("Report")) },
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Open the slip")) },
		func(p modeltest.Prompt) modeltest.Reply {
			if strings.Contains(p.User, "Notes") || strings.Contains(p.User, "Inbox") {
				t.Errorf("the model was told of the person's tabs:\n%s", p.User)
			}
			close(midway)
			select {
			case <-goOn:
			case <-t.Context().Done():
			}
			return modeltest.Act(p.Click("Stamp"))
		},
		modeltest.Always(modeltest.Done("Stamped.")),
	))
	t.Setenv("OLLAMA_HOST", model.URL)
	task, err := r.StartTask(runner.TaskRequest{Use: mine, Task: "Order, get the report and stamp the slip at " + site.URL + "/desk", Model: "ollama:" + modeltest.Name})
	check(t, err)
	chrome.Allow(mineIs(t, r, runner.MineConnected))
	tabs, err := r.MyTabs(t.Context())
	check(t, err)

	chrome.Until("the task to be halfway", func() bool {
		select {
		case <-midway:
			return true
		default:
			if run, _ := r.Run(task.ID); run.Finished() {
				t.Fatalf("the task ended early: %+v\n%+v", run.Problem, run.Steps)
			}
			return false
		}
	})
	chrome.AwaitFront("Inbox")
	chrome.Press("d")
	chrome.Until("their download, during the run", func() bool { return slices.Contains(chrome.Files(), "theirs.csv") })
	chrome.Photograph("midway")
	close(goOn)
	task = await(t, r, task, runner.StatusDone)
	site.Expect(t, "desk,ada "+signedIn, "slip "+signedIn)
	expectReport(t, task)
	if !strings.HasPrefix(task.Browser, "Your Chromium (") {
		t.Errorf("the run says that it used %q", task.Browser)
	}

	// A run in another browser comes between, and no second dialog follows: nobody would answer it.
	await(t, r, start(t, r, runner.BrowserUse{Browser: runner.BrowserOwn}, site.URL+"/desk", "Order"), runner.StatusDone)
	site.Expect(t, "desk,undefined ")
	check(t, r.RemoveProfile(runner.DefaultProfile))
	model.SwitchOff()
	saved, err := r.SaveAutomation(task.ID, "")
	check(t, err)
	replayed, err := r.StartReplay(runner.ReplayRequest{Use: mine, AutomationID: saved.ID})
	check(t, err)
	replayed = await(t, r, replayed, runner.StatusDone)
	t.Logf("the replay's steps took %d ms", replayed.ElapsedMS)
	site.Expect(t, "desk,ada "+signedIn, "slip "+signedIn)
	expectReport(t, replayed)

	after, err := r.MyTabs(t.Context())
	check(t, err)
	if len(tabs) != 2 || slices.ContainsFunc(tabs, func(tab runner.OpenTab) bool { return !slices.Contains(after, tab) }) {
		t.Errorf("their tabs were %v, and are %v", tabs, after)
	}
	check(t, r.Close())

	chrome.AwaitFront("Inbox")
	chrome.Press("o")
	site.Await(t, 1)
	site.Expect(t, "inbox,ada,navigate "+signedIn)
	chrome.Press("d")
	chrome.Until("their download, after Errand has quit", func() bool {
		return slices.Equal(chrome.Files(), []string{"report (1).csv", "report.csv", "theirs (1).csv", "theirs.csv"})
	})
	for _, title := range []string{"Notes", "Inbox"} {
		chrome.Press("ctrl+Tab")
		chrome.AwaitFront(title)
	}
	chrome.Photograph("after")
	chrome.Press("ctrl+s")
	chrome.AwaitFront("Save File")
}

func expectReport(t *testing.T, run runner.Run) {
	t.Helper()
	if len(run.Downloads) != 1 || filepath.Base(run.Downloads[0]) != "report.csv" {
		t.Fatalf("the run's downloads are %q", run.Downloads)
	}
	if content, err := os.ReadFile(run.Downloads[0]); string(content) != "the report.csv" {
		t.Errorf("the download holds %q, %v", content, err)
	}
}

func TestATabIsHandedOverAndASignInCarriedOver(t *testing.T) {
	site, desktop := newOffice(t), desktoptest.NewDisplay(t)
	site.Page("/draft", `<title>Draft</title><button onclick="tell('top ' + ++count)">Count</button><script>let count = 0; tell('loaded')</script>
		<iframe src="OTHER/outer" width=600 height=300></iframe>`)
	site.Page("/outer", `<iframe src="`+site.URL+`/inner" width=500 height=200></iframe>`)
	site.Page("/inner", `<iframe srcdoc="<button onclick='parent.tell(`+"`deep`"+`)'>Deep</button>" onload="tell('framed')"></iframe>`)
	chrome := desktop.StartChrome(true, site.URL+"/sign-in", site.URL+"/draft")
	signIn(desktop)
	site.Await(t, 2)
	site.Take()
	r := open(t, runner.Config{DataDir: t.TempDir(), Headless: true})
	chrome.Until("the switch to be noticed", mineIs(t, r, runner.MineOn))

	model := modeltest.Start(t, modeltest.InOrder(
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Count"), p.Click("Deep")) },
		modeltest.Always(modeltest.Done("Counted.")),
	))
	t.Setenv("OLLAMA_HOST", model.URL)
	task, err := r.StartTask(runner.TaskRequest{Use: runner.BrowserUse{Tab: "draft"}, Task: "Count on this page", Model: "ollama:" + modeltest.Name})
	check(t, err)
	chrome.Allow(mineIs(t, r, runner.MineConnected))
	await(t, r, task, runner.StatusDone)
	await(t, r, start(t, r, runner.BrowserUse{Tab: "Draft"}, "", "Count"), runner.StatusDone)
	site.Expect(t, "top 1", "deep", "top 2")
	chrome.AwaitFront("Inbox")

	_, err = r.AddProfile("Work", "")
	check(t, err)
	carried, err := r.CarrySignIns(t.Context(), "work", []string{site.URL, "mail.google.com"})
	check(t, err)
	if carried[0].Cookies != 2 || carried[0].Stored != 1 || !strings.Contains(carried[1].LeftOut, "Google") {
		t.Errorf("carried %+v", carried)
	}
	await(t, r, start(t, r, runner.BrowserUse{Profile: "Work"}, site.URL+"/desk", "Order"), runner.StatusDone)
	site.Expect(t, "desk,ada "+signedIn)

	// A recording wants the person, so its tab comes forward. Their Chrome still asks where to save.
	recording, err := r.StartRecording(runner.RecordRequest{Use: runner.BrowserUse{Browser: runner.BrowserMine}, URL: site.URL + "/desk"})
	check(t, err)
	chrome.AwaitFront("Desk")
	chrome.Press("ctrl+1")
	chrome.AwaitFront("Inbox")
	chrome.Press("d")
	chrome.AwaitFront("Save File")
	chrome.Photograph("asks-where")
	check(t, r.Stop(recording.ID))
	_, err = r.Wait(t.Context(), recording.ID)
	check(t, err)
	if tabs, err := r.MyTabs(t.Context()); err != nil || !slices.ContainsFunc(tabs, func(tab runner.OpenTab) bool { return tab.Title == "Draft" }) {
		t.Errorf("their tabs are %v, %v", tabs, err)
	}
}
