package actions

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

var (
	asksSecret    = regexp.MustCompile(`(?i)pass(word|code|phrase)|\bpin\b|` + codeWords)
	namesCode     = regexp.MustCompile(`(?i)` + codeWords)
	namesPassword = regexp.MustCompile(`(?i)pass(word|code|phrase|wort)|(\b|_)(pin|pwd?|pass)(\b|_)`)
)

const codeWords = `(verification|security|authenticat\w+|sms|\d.digit|two.(step|factor)) code|one.time.(code|pass|pin)|\b(t?otp|2fa|mfa)\b`

// IsCodeField reports whether a field asks for a code that is of use only once.
func IsCodeField(el *dom.Element) bool {
	return namesCode.MatchString(el.Name+" "+el.Hints.Autocomplete+" "+el.Hints.Field) && !strings.HasPrefix(el.Hints.Autocomplete, "cc-")
}

// keepPromptSecrets makes secrets of what was typed into prompts that asked for one.
func (e *Env) keepPromptSecrets(dialogs []cdp.Dialog) {
	for _, d := range dialogs {
		if d.Text != "" && asksSecret.MatchString(d.Message) {
			e.KeepSecret(guard.Secret{Value: d.Text, Site: dom.Origin(d.URL), Label: d.Message, OneTime: namesCode.MatchString(d.Message)})
		}
	}
}

// KeepSecret makes a secret of a password or code that was typed on a site, and returns the template that stands
// for it. An empty value reserves the name of one that is still being typed.
func (e *Env) KeepSecret(secret guard.Secret) string {
	if known, found := e.Guard().WithValue(secret.Value, secret.Site); found {
		known.Value = secret.Value
		return e.noteUsed(known)
	}
	secret.Name, e.reserved = e.freeName(secret, e.reserved), ""
	if secret.Value == "" {
		e.reserved = secret.Name
	}
	e.kept = append(e.kept, secret.Name)
	e.Guard().AddSecret(secret)
	return script.Placeholder(secret.Name)
}

// freeName returns a name that nothing else in the run has but except, and that the vault does not use on that site.
func (e *Env) freeName(secret guard.Secret, except string) string {
	taken := slices.Clone(e.values.Variables)
	for _, other := range e.Guard().Secrets() {
		if _, used := e.used[other.Name]; used || !other.Kept && other.Name != except || other.Kept && other.Covers(secret.Site) {
			taken = append(taken, script.Variable{Name: other.Name})
		}
	}
	return script.NewName(baseName(secret.OneTime), taken)
}

// baseName is part of an environment variable's name, so it is the same in every language.
func baseName(oneTime bool) string {
	if oneTime {
		return "code"
	}
	return "password"
}

// noteUsed returns the template for a secret that is being typed. The vault may have one name on several sites, and an
// automation may not.
func (e *Env) noteUsed(secret guard.Secret) string {
	if earlier, used := e.used[secret.Name]; used && earlier.Site != secret.Site && !e.replaying {
		secret.Name, secret.Kept = e.freeName(secret, ""), false
		e.Guard().AddSecret(secret)
	}
	secret.Value = ""
	e.used[secret.Name] = secret
	return script.Placeholder(secret.Name)
}

// Passwords returns, under their names in an automation of this run, the passwords that were typed or entered
// during it and that the vault does not hold.
func (e *Env) Passwords(a *script.Automation) (passwords []guard.Secret) {
	for _, v := range a.Variables {
		name := cmp.Or(e.renamed[v.Name], v.Name)
		if secret, err := e.Guard().Reveal(name, v.Site); v.Secret && err == nil && !secret.Kept && !secret.OneTime && slices.Contains(e.kept, name) {
			passwords = append(passwords, guard.Secret{Name: v.Name, Label: v.Label, Value: secret.Value, Site: v.Site})
		}
	}
	return passwords
}

// renumberSecrets closes the gaps that mistyped passwords left, so that the only password is called just that.
func (e *Env) renumberSecrets(a *script.Automation) *script.Automation {
	wasKept := func(v script.Variable) bool { return v.Secret && slices.Contains(e.kept, v.Name) }
	taken := slices.DeleteFunc(slices.Clone(a.Variables), wasKept)
	var pairs []string
	e.renamed = map[string]string{}
	for i, v := range a.Variables {
		if !wasKept(v) {
			continue
		}
		inVault := slices.Clone(taken)
		for _, other := range e.Guard().Secrets() {
			if other.Kept && other.Covers(v.Site) {
				inVault = append(inVault, script.Variable{Name: other.Name})
			}
		}
		name := script.NewName(baseName(v.OneTime), inVault)
		pairs = append(pairs, script.Placeholder(v.Name), script.Placeholder(name), guard.Masked(v.Name), guard.Masked(name))
		a.Variables[i].Name, taken, e.renamed[name] = name, append(taken, script.Variable{Name: name}), v.Name
	}
	rename := strings.NewReplacer(pairs...)
	for i, step := range a.Steps {
		a.Steps[i] = step.MapText(rename.Replace)
	}
	return a
}

// masking returns a step with no secret in it. One that was typed stays usable, as a variable.
func (e *Env) masking(step script.Step) script.Step {
	mask := func(template string) string { return script.MapLiterals(template, e.Guard().Mask) }
	// "admin" in admin@example.com is chance. Were it a variable, a new password would be typed there too.
	typed := func(template string) string {
		text := mask(template)
		marks := secretMark.FindAllString(text, -1)
		if text == template || len(marks) == 1 && marks[0] != text && len(e.Guard().Unmask(marks[0])) < guard.WeakBelow {
			return template
		}
		return secretMark.ReplaceAllString(text, "{{$1}}")
	}
	masked := step.MapText(mask)
	if step.Effects != nil {
		delete(masked.Params, "answer") // It is in the dialog now.
		for i, d := range step.Effects.Dialogs {
			masked.Effects.Dialogs[i].Text = typed(d.Text)
		}
	}
	switch step.Action {
	case script.Input:
		masked.Params["text"] = typed(step.Text("text"))
	case script.Navigate:
		// A weak password can also be a word of the site's own address, which has to keep working.
		if place := dom.Place(step.Text("url")); strings.HasPrefix(step.Text("url"), place) {
			masked.Params["url"] = place + mask(step.Text("url")[len(place):])
		}
	}
	return masked
}

// reveal expands a template for typing into a page of this origin, and returns the secrets that it held.
func (e *Env) reveal(ctx context.Context, template, origin string) (text string, secrets []guard.Secret, err error) {
	text = script.Expand(template, func(name string) string {
		if v, known := e.values.Lookup(name); known && !v.Secret || err != nil {
			return e.values.Get(name)
		}
		var secret guard.Secret
		if secret, err = e.Guard().Reveal(name, origin); problem.Is(err, problem.NeedsYou) {
			if answer := e.askFor(ctx, secret, origin); answer.TakingOver {
				err = problem.New(CodeSignIn, "The browser was taken over to enter "+dom.Quote(name)+".", "")
			} else {
				secret, err = e.Guard().Reveal(name, origin)
			}
		}
		secrets = append(secrets, secret)
		return secret.Value
	})
	return text, secrets, err
}

// askFor asks the person for a secret that has no value.
func (e *Env) askFor(ctx context.Context, secret guard.Secret, origin string) guard.Answer {
	site := guard.SiteName(origin)
	answer := e.ask(ctx, guard.Question{Kind: guard.Code, Site: site, Address: origin,
		Text: fmt.Sprintf("Enter %s for %s.", dom.Quote(cmp.Or(strings.TrimRight(secret.Label, ":* "), secret.Name)), site)})
	if answer.Choice != guard.No {
		secret.Value, secret.Kept = answer.Text, false
		e.Guard().AddSecret(secret)
	}
	return answer
}

// mayType asks before a secret goes where the person would not expect it, though on its own site.
func (t *turn) mayType(ctx context.Context, secret guard.Secret, el *dom.Element) error {
	site := guard.SiteName(el.Page.Origin)
	q := guard.Question{Kind: guard.Expose, Site: site, Address: t.address, Element: dom.Describe(t.step.Target)}
	switch {
	case t.cleared == dom.Ref{Document: el.Document, ID: el.ID}:
		return nil
	case (t.live || secret.Kept) && !el.Password && !secret.OneTime && namesPassword.MatchString(secret.Name) && !asksSecret.MatchString(el.Name):
		q.Text = fmt.Sprintf("Type your secret %s in %s? It is not a password field, so others may get to see it.", dom.Quote(secret.Name), dom.Name(t.step.Target))
	case t.live && secret.Kept && !t.env.Guard().Named(el.Page.Origin):
		q.Text = fmt.Sprintf("The task does not mention %s. May Errand type your secret %s there?", site, dom.Quote(secret.Name))
	default:
		return nil
	}
	if !t.env.approve(ctx, q, t.Tab, el) {
		return problem.New(guard.CodeRefused, fmt.Sprintf("Typing the secret %s there was not approved.", dom.Quote(secret.Name)), approveNext)
	}
	return nil
}

// resolve returns a step in plain text. Where the page itself spelt out a secret, it is compared in clear.
func (e *Env) resolve(step script.Step) script.Step {
	step = e.values.Resolve(step)
	unmask := e.Guard().Unmask
	step.Target, step.To, step.Effects = step.Target.MapText(unmask), step.To.MapText(unmask), step.Effects.MapText(unmask)
	return step
}
