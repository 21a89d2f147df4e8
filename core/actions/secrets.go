package actions

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/script"
)

// weakBelow is the length under which a password can turn up in other text by chance.
const weakBelow = 8

var asksSecret = regexp.MustCompile(`(?i)pass(word|code|phrase)|\bpin\b|(verification|security|one-time) code`)

// keepPromptSecrets makes secrets of what was typed into prompts that asked for one.
func (e *Env) keepPromptSecrets(dialogs []cdp.Dialog) {
	for _, d := range dialogs {
		if d.Text != "" && asksSecret.MatchString(d.Message) {
			e.KeepSecret(d.Text, dom.Origin(d.URL), d.Message)
		}
	}
}

// KeepSecret makes a secret of a password that was typed on a site, and returns the template that stands
// for it. An empty value reserves the name of one that is still being typed.
func (e *Env) KeepSecret(value, origin, label string) string {
	name, known := e.Guard().NameOf(value, origin)
	if !known {
		taken := slices.Clone(e.values.Variables)
		for _, secret := range e.Guard().Secrets() {
			if secret.Name != e.reserved {
				taken = append(taken, script.Variable{Name: secret.Name})
			}
		}
		// The name is part of an environment variable's, so it is the same in every language.
		name, e.reserved = script.NewName("password", taken), ""
		e.kept = append(e.kept, name)
		e.Guard().AddSecret(guard.Secret{Name: name, Label: label, Value: value, Site: origin})
		if value == "" {
			e.reserved = name
		}
	}
	return script.Placeholder(name)
}

// renumberSecrets closes the gaps that mistyped passwords left, so that the only password is called just that.
func (e *Env) renumberSecrets(a *script.Automation) *script.Automation {
	wasKept := func(v script.Variable) bool { return v.Secret && slices.Contains(e.kept, v.Name) }
	taken := slices.DeleteFunc(slices.Clone(a.Variables), wasKept)
	var pairs []string
	for i, v := range a.Variables {
		if wasKept(v) {
			name := script.NewName("password", taken)
			pairs = append(pairs, script.Placeholder(v.Name), script.Placeholder(name), guard.Masked(v.Name), guard.Masked(name))
			a.Variables[i].Name, taken = name, append(taken, script.Variable{Name: name})
		}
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
		if text == template || len(marks) == 1 && marks[0] != text && len(e.Guard().Unmask(marks[0])) < weakBelow {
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

// reveal expands a template for typing into a page of this origin, and reports whether it held a secret.
func (e *Env) reveal(template, origin string) (text string, secret bool, err error) {
	text = script.Expand(template, func(name string) string {
		if v, known := e.values.Lookup(name); known && !v.Secret {
			return e.values.Get(name)
		}
		value, refusal := e.Guard().Reveal(name, origin)
		secret, err = true, errors.Join(err, refusal)
		return value
	})
	return text, secret, err
}

// resolve returns a step in plain text. Where the page itself spelt out a secret, it is compared in clear.
func (e *Env) resolve(step script.Step) script.Step {
	step = e.values.Resolve(step)
	unmask := e.Guard().Unmask
	step.Target, step.To, step.Effects = step.Target.MapText(unmask), step.To.MapText(unmask), step.Effects.MapText(unmask)
	return step
}
