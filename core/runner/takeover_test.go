package runner

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"errand/core/problem"
	"errand/core/script"
	"errand/internal/chrometest"
	"errand/internal/fixture"
	"errand/internal/modeltest"
	"errand/internal/sitetest"
)

const (
	portalPassword = "Lantern-4471-pw"
	portalSeed     = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
)

// portal wants a password and a code before it takes a report, and always lands on its home page afterwards.
type portal struct {
	*sitetest.Site
	signedIn atomic.Bool
}

func startPortal(t *testing.T) *portal {
	p := &portal{Site: sitetest.New(t, map[string]string{"/home": `<h1>Home</h1><a href=/report>Report</a>`})}
	p.Handle("/report", func(w http.ResponseWriter, r *http.Request) {
		if p.signedIn.Load() {
			p.Write(w, `<h1>Report</h1><form method=post action=/file><label>Title <input name=title></label><button>Send</button></form>`)
		} else {
			http.Redirect(w, r, "/login", http.StatusFound)
		}
	})
	p.Handle("/login", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case totp.Validate(r.FormValue("code"), portalSeed):
			p.signedIn.Store(true)
			http.Redirect(w, r, "/home", http.StatusSeeOther)
		case r.FormValue("pw") == portalPassword:
			p.Write(w, `<h1>One more thing</h1><form method=post><label>Verification code <input name=code></label><button>Verify</button></form>`)
		default:
			p.Write(w, `<h1>Sign in</h1><form method=post><label>Password <input type=password name=pw></label><button>Sign in</button></form>`)
		}
	})
	return p
}

func currentCode(t *testing.T) string {
	code, err := totp.GenerateCode(portalSeed, time.Now())
	check(t, err)
	return code
}

func (p *portal) report(t *testing.T) *script.Automation {
	return parse(t, fmt.Sprintf(`[{"navigate": {"url": "%s/report"}},
		{"input": {"text": "May", "target": {"kind": "textbox", "name": "Title", "page": {"url": "%[1]s/report", "heading": "Report"}}}},
		{"click": {"target": {"kind": "button", "name": "Send"}}}]`, p.URL))
}

func asked(t *testing.T, r *Runner, id int64, kind string) *Question {
	t.Helper()
	run := until(t, r, id, func(run Run) bool { return run.Question != nil && run.Question.Kind == kind || run.Finished() })
	if run.Question == nil {
		t.Fatalf("the run ended without asking for %s: %+v\n%+v", kind, run.Problem, run.Steps)
	}
	return run.Question
}

// comeWhenCalled answers a call for help, and returns once the person has the browser.
func comeWhenCalled(t *testing.T, r *Runner, id int64) *sitetest.Person {
	t.Helper()
	q := asked(t, r, id, "help")
	person := sitetest.NewPerson(t, r.job(id).stage.env)
	check(t, r.Answer(id, q.ID, Answer{Choice: "once"}))
	until(t, r, id, func(run Run) bool { return run.TakenOver })
	return person
}

func signInByHand(t *testing.T, person *sitetest.Person) (code string) {
	person.Fill("[name=pw]", portalPassword)
	person.Press("Enter")
	code = currentCode(t)
	person.Fill("[name=code]", code)
	person.Press("Enter")
	person.See("a")
	return code
}

func TestThePersonIsCalledAndTheRunGoesOn(t *testing.T) {
	r := open(t, Config{CDPURL: chrometest.Endpoint(t), ApproveAll: true})
	const brief = 700 * time.Millisecond

	t.Run("a replay meets a sign-in", func(t *testing.T) {
		site := startPortal(t)
		run, err := r.StartReplay(ReplayRequest{Script: site.report(t), StepTimeout: 2 * brief})
		check(t, err)
		check(t, r.Answer(run.ID, asked(t, r, run.ID, "help").ID, Answer{}))
		if run = finish(t, r, StatusStopped)(run, nil); run.Problem.Code != problem.NeedsYou {
			t.Errorf("with nobody there it stopped with %+v", run.Problem)
		}
		_, err = r.Continue(run.ID, false)
		check(t, err)
		code := signInByHand(t, comeWhenCalled(t, r, run.ID))
		run = finish(t, r, StatusDone)(run, r.Resume(run.ID))
		site.Expect(t, "title=May")
		shown := fmt.Sprint(run)
		if theirs := slices.DeleteFunc(run.Steps, func(s Step) bool { return s.Action != ActionPerson }); len(theirs) != 4 || len(run.Passwords) != 1 ||
			strings.Contains(shown, portalPassword) || strings.Contains(shown, "“"+code) {
			t.Errorf("the run is %s", shown)
		}
		expectNowhere(t, r.config.DataDir, portalPassword)
	})

	t.Run("a replay meets a CAPTCHA after sending", func(t *testing.T) {
		site := sitetest.New(t, map[string]string{"/": `<button onclick="tell('sent'); $('label').hidden = false">Send</button>
			<label hidden><input type=checkbox onchange="$('#receipt').hidden = false"> I am not a robot</label><button id=receipt hidden onclick="tell('receipt')">Receipt</button>`})
		run, err := r.StartReplay(ReplayRequest{StepTimeout: 2 * brief, Script: parse(t, `[{"navigate": {"url": "`+site.URL+`"}},
			{"click": {"target": {"name": "Send"}}}, {"click": {"target": {"name": "Receipt"}}}]`)})
		check(t, err)
		comeWhenCalled(t, r, run.ID).Click("input")
		finish(t, r, StatusDone)(run, r.Resume(run.ID))
		site.Expect(t, "sent", "receipt")
	})

	const details, pay = `{"click": {"target": {"kind": "button", "name": "Details"}}}`, `{"click": {"target": {"kind": "button", "name": "Pay"}}}`
	for name, c := range map[string]struct {
		steps  string
		clicks []string
		status string
		want   string
	}{
		"what they did is not done again":     {details + "," + pay, []string{"#details"}, StatusDone, "details,paid"},
		"nor what they passed over":           {details + "," + pay, []string{"#pay"}, StatusDone, "paid"},
		"nor what they did the time before":   {pay, []string{"#pay", "#help"}, StatusDone, "paid"},
		"a form that did not go is not done":  {`{"input": {"text": "5", "target": {"name": "Amount"}}}, {"click": {"target": {"kind": "button", "name": "Send"}}}`, []string{"#send"}, StatusDone, "a=5"},
		"a step out of turn stops the replay": {`{"click": {"target": {"name": "Details"}, "effects": {"requests": [{"method": "POST", "url": "/tell"}]}}},` + pay, []string{"#pay"}, StatusStopped, "paid"},
	} {
		t.Run(name, func(t *testing.T) {
			site, loading := sitetest.New(t, nil), make(chan bool)
			site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
				<-loading
				<-loading
				site.Write(w, `<button id=details onclick="tell('details')">Details</button><button id=pay onclick="tell('paid')">Pay</button><button id=help onclick="this.after('?')">Help</button>
					<form method=post action=/x><label>Amount <input name=a required></label><button id=send>Send</button></form>`)
			})
			run, err := r.StartReplay(ReplayRequest{Script: parse(t, `[{"navigate": {"url": "`+site.URL+`"}},`+c.steps+`]`)})
			check(t, err)
			loading <- true
			check(t, r.Pause(run.ID))
			loading <- true
			for _, selector := range c.clicks {
				until(t, r, run.ID, func(run Run) bool { return run.Paused && !run.TakenOver })
				person := sitetest.NewPerson(t, r.job(run.ID).stage.env)
				check(t, r.TakeOver(run.ID))
				until(t, r, run.ID, func(run Run) bool { return run.TakenOver })
				person.Click(selector)
				check(t, r.Pause(run.ID))
			}
			finish(t, r, c.status)(run, r.Resume(run.ID))
			site.Expect(t, strings.Split(c.want, ",")...)
		})
	}

	t.Run("taking over at a question", func(t *testing.T) {
		fixture.Model(t, modeltest.InOrder(
			modeltest.Always(modeltest.Act(modeltest.Do("ask_user", map[string]any{"question": "Is it a one-time or a monthly payment?"}))),
			modeltest.Always(modeltest.Done("Fine."))))
		run, err := r.StartTask(TaskRequest{Task: "Look at " + startPortal(t).URL + "/home", Model: scriptedModel})
		check(t, err)
		asked(t, r, run.ID, "text")
		check(t, r.TakeOver(run.ID))
		until(t, r, run.ID, func(run Run) bool { return run.TakenOver || run.Finished() })
		finish(t, r, StatusDone)(run, r.Resume(run.ID))
	})

	t.Run("a model calls for a hand, and its automation signs in from the vault", func(t *testing.T) {
		mockKeychain(t)
		site := startPortal(t)
		model := fixture.Model(t, modeltest.InOrder(
			modeltest.Always(modeltest.Act(modeltest.Do("ask_user", map[string]any{"question": "Please sign in.", "want": "help"}))),
			func(p modeltest.Prompt) modeltest.Reply {
				return modeltest.Act(modeltest.Do("ask_user", map[string]any{"question": "Which month?"}), p.Click("Report"))
			},
			func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Report")) },
			func(p modeltest.Prompt) modeltest.Reply {
				return modeltest.Act(p.Input("Title", "June"), p.Click("Send"))
			},
			modeltest.Always(modeltest.Done("Sent.")),
		))
		run, err := r.StartTask(TaskRequest{Task: "Send the report at " + site.URL + "/report", Model: scriptedModel})
		check(t, err)
		signInByHand(t, comeWhenCalled(t, r, run.ID))
		check(t, r.Resume(run.ID))
		finish(t, r, StatusDone)(run, r.Answer(run.ID, asked(t, r, run.ID, "text").ID, Answer{Choice: "once", Text: "June"}))
		site.Expect(t, "title=June")
		if told := model.Prompts()[2].User; !strings.Contains(told, "DONE BY THE PERSON: Type the secret in “Password”") || !strings.Contains(told, "“June”") {
			t.Errorf("the model was told:\n%s", told)
		}

		_, err = r.KeepPasswords(t.Context(), run.ID, []string{"password"}, false)
		check(t, err)
		saved, err := r.SaveAutomation(run.ID, "")
		check(t, err)
		site.signedIn.Store(false)
		run, err = r.StartReplay(ReplayRequest{AutomationID: saved.ID})
		check(t, err)
		finish(t, r, StatusDone)(run, r.Answer(run.ID, asked(t, r, run.ID, "code").ID, Answer{Choice: "once", Text: currentCode(t)}))
		site.Expect(t, "title=June")

		site.signedIn.Store(false)
		_, err = r.KeepSecret(t.Context(), SecretRequest{Name: "code", Site: site.URL, Value: "otpauth://totp/x?secret=" + portalSeed})
		check(t, err)
		finish(t, r, StatusDone)(r.StartReplay(ReplayRequest{AutomationID: saved.ID}))
		site.Expect(t, "title=June")
	})
}

func TestAModelSignsInWithTheVaultAndACodeThatItNeverSees(t *testing.T) {
	mockKeychain(t)
	site := startPortal(t)
	model := fixture.Model(t, modeltest.InOrder(
		func(p modeltest.Prompt) modeltest.Reply {
			return modeltest.Act(p.Input("Password", "<secret>password</secret>"), p.Click("Sign in"))
		},
		modeltest.Always(modeltest.Act(modeltest.Do("ask_user", map[string]any{"question": "What did the app show?", "want": "secret"}))),
		func(p modeltest.Prompt) modeltest.Reply {
			return modeltest.Act(p.Input("Verification code", "<secret>code</secret>"), p.Click("Verify"))
		},
		modeltest.Always(modeltest.Done("In.")),
	))
	r := open(t, Config{})
	for _, secret := range []SecretRequest{{Name: "password", Site: "bank.example", Value: "Another-pw-1"}, {Name: "password", Site: site.URL, Value: portalPassword}} {
		_, err := r.KeepSecret(t.Context(), secret)
		check(t, err)
	}
	run, err := r.StartTask(TaskRequest{Task: "Sign in at " + site.URL + "/login", Model: scriptedModel})
	check(t, err)
	q, code := asked(t, r, run.ID, "code"), currentCode(t)
	finish(t, r, StatusDone)(run, r.Answer(run.ID, q.ID, Answer{Choice: "once", Text: code}))
	for _, prompt := range model.Prompts() {
		if !site.signedIn.Load() || strings.Contains(prompt.User, code) || strings.Contains(prompt.User, portalPassword) || strings.Contains(prompt.User, "bank.example") {
			t.Fatalf("signed in: %v, after the prompt:\n%s", site.signedIn.Load(), prompt.User)
		}
	}
}
