package script

import (
	"regexp"
	"slices"
)

var (
	signsIn  = regexp.MustCompile(`(?i)\b(sign|log) ?(in|on)\b|anmelden|einloggen|connexion|se connecter|iniciar sesi|accedi|inloggen|entrar|ログイン|登录`)
	goesOn   = regexp.MustCompile(`(?i)^(next|continue|weiter|suivant|siguiente)\b`)
	namesYou = regexp.MustCompile(`(?i)user|e-?mail|login|account|phone|benutzer`)
	grave    = regexp.MustCompile(`(?i)\b(delete|remove|pay|transfer|send)\b`)
	captcha  = regexp.MustCompile(`(?i)captcha|not a robot|you are (a )?human|challenges\.cloudflare\.com|arkoselabs\.com`)
	makesNew = regexp.MustCompile(`(?i)\b(sign ?up|register|create|change|delete|remove|confirm|save|pay|transfer|add|new|invite|update|connect|reset)\b`)
)

// markSignIn marks the steps that sign in, so that a browser that is already signed in can pass over them.
func markSignIn(a *Automation) {
	for i, step := range a.Steps {
		t := step.Target
		if step.Action != Input || t == nil || t.Page == nil || t.Page.Passwords != 1 || t.Hints.Autocomplete == "new-password" ||
			!slices.ContainsFunc(Names(step.Text("text")), func(name string) bool { v, _ := a.Variable(name); return v.Secret }) {
			continue
		}
		last := i
		for last < len(a.Steps) && fills(a.Steps[last]) {
			last++
		}
		// Asking for the password again before something grave is not a sign-in, and must never be skipped.
		if last == len(a.Steps) || !submits(a.Steps[last]) ||
			makesNew.MatchString(nameOf(a.Steps[last])) || makesNew.MatchString(t.Hints.Heading) && !signsIn.MatchString(t.Hints.Heading) {
			continue
		}
		first, named := i, signsIn.MatchString(nameOf(a.Steps[last])+" "+t.Page.Heading+" "+t.Page.URL)
		for ; first > 0 && leadsToSignIn(a.Steps[first-1], t); first-- {
			named = named || namesYou.MatchString(nameOf(a.Steps[first-1]))
		}
		// Some sites ask for the name on a page of its own.
		if !slices.ContainsFunc(a.Steps[first:i], isInput) && first >= 2 && isInput(a.Steps[first-2]) && namesYou.MatchString(nameOf(a.Steps[first-2])) &&
			submits(a.Steps[first-1]) && (a.Steps[first-1].Action == SendKeys || goesOn.MatchString(nameOf(a.Steps[first-1]))) {
			first, named = first-2, true
			for first > 0 && leadsToSignIn(a.Steps[first-1], t) {
				first--
			}
		}
		last = afterCode(a, last)
		for j := first; named && j <= last; j++ {
			if a.Steps[j].Part == "" {
				a.Steps[j].Part = PartSignIn
			}
		}
	}
}

// afterCode returns the last step of a second stage that asks for a one-time code after a step, or else that step.
func afterCode(a *Automation, last int) int {
	end := last + 1
	isCode := func(s Step) bool {
		return isInput(s) && slices.ContainsFunc(Names(s.Text("text")), func(name string) bool { v, _ := a.Variable(name); return v.OneTime })
	}
	if end == len(a.Steps) || !isCode(a.Steps[end]) {
		return last
	}
	if e := a.Steps[end].Effects; e != nil && e.Navigates != "" {
		return end // The code sent itself.
	}
	for end < len(a.Steps) && fills(a.Steps[end]) {
		end++
	}
	if end == len(a.Steps) || !submits(a.Steps[end]) || grave.MatchString(nameOf(a.Steps[end])) {
		return last
	}
	return end
}

// SaysSignIn reports whether one of a form's names or headings calls it a sign-in.
func SaysSignIn(texts ...string) bool { return slices.ContainsFunc(texts, signsIn.MatchString) }

// NamesAccount reports whether a field's label asks who is signing in.
func NamesAccount(label string) bool { return namesYou.MatchString(label) }

func markCaptchas(steps []Step) {
	for i, s := range steps {
		if t := s.Target; t != nil && (t.Kind != "link" && captcha.MatchString(t.Name+" "+t.Hints.Field) ||
			slices.ContainsFunc(t.Frames, func(f Frame) bool { return captcha.MatchString(f.URL + " " + f.Title) })) {
			steps[i].Part = PartCaptcha
		}
	}
}

func nameOf(s Step) string {
	if s.Target == nil {
		return ""
	}
	return s.Target.Name
}

func fills(s Step) bool {
	return s.Action == Input || s.Action == SetChecked || s.Action == SelectDropdown || s.Part == PartCookies || s.Part == PartNotice || s.Part == PartCaptcha ||
		s.Action == SendKeys && s.Text("keys") == "Tab" ||
		s.Action == Click && s.Target != nil && (s.Target.Hints.Type != "submit" || s.Target.Hints.Form == "") && !signsIn.MatchString(s.Target.Name) && s.Effects != nil && len(s.Effects.Requests) == 0 && s.Effects.Navigates == ""
}

func submits(s Step) bool {
	return s.Action == Click || s.Action == SendKeys && s.Text("keys") == "Enter"
}

func leadsToSignIn(s Step, password *Target) bool {
	t := s.Target
	switch {
	case t == nil || t.Page == nil:
		return false
	case s.Part == PartCookies || s.Part == PartNotice, s.Action == Click && signsIn.MatchString(t.Name) && t.Hints.Form == "":
		return true
	case t.Page.Passwords == 1 && t.Page.URL == password.Page.URL && t.Hints.Form == password.Hints.Form:
		return fills(s)
	}
	return false
}

func isInput(s Step) bool { return s.Action == Input }
