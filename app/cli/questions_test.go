package cli

import (
	"image/jpeg"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"errand/core/runner"
	"errand/core/vault"
	"errand/internal/chrometest"
	"errand/internal/fixture"
	"errand/internal/modeltest"
	"errand/internal/sitetest"
)

func task(endpoint, text string, flags ...string) []string {
	return append([]string{"run", text, "--model", scriptedModel, "--option", "use_judge=false", "--cdp-url", endpoint}, flags...)
}

func TestAnApprovalReachesAsFarAsThePersonSays(t *testing.T) {
	setUp(t)
	// The note tries to clear the screen, set the window's title and turn the text around.
	site := sitetest.New(t, map[string]string{"/": `<form onsubmit="tell('sent'); return false">
		<label>Note <input id=note></label><button>Send</button></form>
		<script>note.value = 'Hi\x1b[2J\x1b]0;x\x07\x9b2J\u202e there'</script>`})
	var sends atomic.Int32
	fixture.Model(t, func(p modeltest.Prompt) modeltest.Reply {
		if sends.Add(-1) < 0 {
			return modeltest.Done("Sent.\u009b2J")
		}
		return modeltest.Act(p.Click("Send"))
	})
	command := task(chrometest.Endpoint(t), "Greet them at "+site.URL)
	expectHarmless := func(shown string) {
		t.Helper()
		if strings.ContainsAny(shown, "\x1b\x07\u009b\u202e") {
			t.Errorf("the page steered the terminal: %q", shown)
		}
	}

	sends.Store(1)
	script := start(t, append(command, "--json")...).exits(1)
	expectText(t, &script.stderr, "no terminal", "--yes")
	if asked := decode[report](script).Unanswered; len(asked) != 1 || asked[0].Kind != "send" {
		t.Errorf("unanswered are %+v", asked)
	}
	expectHarmless(script.stdout.String() + script.stderr.String())
	site.Expect(t)

	sends.Store(3)
	const picture = "data/pictures/run-2-question.jpg"
	me := atTerminal(t, command...).sees("Page:    " + site.URL).sees("Element: Click “Send”").sees("| Note: Hi").sees(picture).sees("[N/y/r/a]")
	file, err := os.Open(picture)
	check(t, err)
	defer file.Close()
	_, err = jpeg.Decode(file)
	check(t, err)
	site.Expect(t)
	expectHarmless(me.types("y\r").answers("[N/y/r/a]", "r").exits(0).stdout.String())
	site.Expect(t, "sent", "sent", "sent")
	if _, err := os.Stat(picture); err == nil {
		t.Error("the question's picture was left behind")
	}

	sends.Store(1)
	atTerminal(t, command...).answers("[N/y/r/a]", "a").exits(0)
	sends.Store(1)
	start(t, command...).exits(0)
	site.Expect(t, "sent", "sent")
	grants := decode[runner.Sites](start(t, "sites", "--json").exits(0)).Grants
	if len(grants) != 1 || grants[0].Kind != "send" {
		t.Fatalf("the grants are %+v", grants)
	}

	start(t, "sites", "revoke", grants[0].Site).exits(0)
	sends.Store(1)
	atTerminal(t, command...).sees("[N/y/r/a]").types("y\x03").sees("You stopped it").exits(1)
	site.Expect(t)
}

func TestAPersonAnswersPausesAndTakesOver(t *testing.T) {
	setUp(t)
	site := sitetest.New(t, map[string]string{"/": `<label>PIN <input id=pin onchange="tell(this.value)"></label>
		<button id=stamp onclick="tell('stamped')">Stamp</button>`})
	ask := func(params params) func(modeltest.Prompt) modeltest.Reply {
		return modeltest.Always(modeltest.Act(modeltest.Do("ask_user", params)))
	}
	paused := make(chan struct{})
	model := fixture.Model(t, modeltest.InOrder(
		ask(params{"question": "Which colour?"}),
		ask(params{"question": "What is the PIN?", "want": "secret"}),
		ask(params{"question": "Please stamp it.", "want": "help"}),
		func(modeltest.Prompt) modeltest.Reply {
			select {
			case <-paused:
			case <-t.Context().Done():
			}
			return modeltest.Act(modeltest.Do("scroll", params{"down": true}))
		},
		modeltest.Always(modeltest.Done("Stamped.")),
		modeltest.Always(modeltest.Done("Stamped.")),
	))
	endpoint := chrometest.Endpoint(t)
	keys := atTerminal(t, task(endpoint, "Get it stamped at "+site.URL)...).
		sees("Which colour?").answers("Your answer", "Grün").sees("the PIN?").answers("unseen", password).
		sees("Please stamp it.").answers("Take over", "y").sees("You have the browser")
	me := personAt(t, endpoint, site.URL)
	me.click("#stamp")
	keys.sees("Click “Stamp”").types("\r").sees("Going on")

	await(t, "the model to be asked", func() bool { return model.Calls() == 4 })
	keys.types("p").sees("Finishing this step")
	close(paused)
	keys.sees("Paused").types("t").sees("You have the browser")
	if model.Calls() != 4 {
		t.Errorf("the model was asked %d times, though the run was paused", model.Calls())
	}
	me.click("#stamp")
	site.Await(t, 2)
	expectUnseen(t, keys.types("\r").sees("Stamped.").exits(0).process)
	if last := model.Prompts()[4].User; !strings.Contains(last, "Grün") || !strings.Contains(last, "<secret>") || holdsPassword([]byte(last)) {
		t.Errorf("the model was told:\n%s", last)
	}
}

func TestTheListsOfSitesHoldAndAreExplained(t *testing.T) {
	setUp(t)
	site := sitetest.New(t, map[string]string{"/": `<button onclick="tell('pressed')">Press</button>`})
	writeFile(t, "press.json", `[{"navigate": {"url": "`+site.Other+`"}}, {"click": {"target": {"kind": "button", "name": "Press"}}}]`)
	name := strings.TrimPrefix(site.Other, "http://")
	endpoint := chrometest.Endpoint(t)
	replay := func(exit int, flags ...string) *process {
		t.Helper()
		return start(t, append([]string{"replay", "press.json", "--cdp-url", endpoint, "--json", "--yes"}, flags...)...).exits(exit)
	}

	start(t, "sites", "allow", site.URL).exits(0)
	refused := replay(1)
	expectText(t, &refused.stderr, "errand sites allow "+name)
	if unlisted := decode[report](refused).Unlisted; !slices.Equal(unlisted, []string{name}) {
		t.Errorf("unlisted are %q", unlisted)
	}
	start(t, "sites", "allow", name).exits(0)
	expectText(t, &replay(1, "--allow-site", site.URL).stderr, "--allow-site "+name)
	replay(1, "--block-site", "localhost")
	site.Expect(t)
	replay(0)
	site.Expect(t, "pressed")
}

func TestARecordedPasswordIsKeptOnRequestAndReplayed(t *testing.T) {
	setUp(t)
	office, received := startOffice(t)
	endpoint := chrometest.Endpoint(t)
	record := func(typed, file string) *screen {
		forms := len(received())
		keys := atTerminal(t, "record", "--cdp-url", endpoint, "--url", office, "--save", file).sees("Keys here")
		me := personAt(t, endpoint, office)
		me.fill("[name=password]", typed)
		me.click("button")
		await(t, "the form", func() bool { return len(received()) > forms })
		return keys.sees("Send").types("\x03").sees("Saved").sees("in the vault?")
	}
	expectUnseen(t, record(password, "mine.json").types("y\r").
		answers("new passphrase", passphrase).answers("again", passphrase).sees("Kept").exits(0).process)
	expectText(t, &start(t, "replay", "mine.json", "--cdp-url", endpoint).exits(1).stderr, vault.PassphraseVariable)

	// A second account gets a name of its own, which something else takes before the person has answered.
	t.Setenv(vault.PassphraseVariable, passphrase)
	second := record("of-another-account", "theirs.json")
	feed(t, "came-first", "secrets", "set", "password_2@"+office).exits(0)
	second.types("y\r").answers("Replace it?", "").sees("keeps the one").exits(0)
	start(t, "replay", "theirs.json", "--cdp-url", endpoint).exits(0)

	t.Setenv(vault.PassphraseVariable, "")
	expectUnseen(t, atTerminal(t, "replay", "mine.json", "--cdp-url", endpoint).answers("leaves it locked", passphrase).exits(0).process)
	if want := []string{"/" + password + "/", "/of-another-account/", "/came-first/", "/" + password + "/"}; !slices.Equal(received(), want) {
		t.Errorf("the office received %q", received())
	}
}
