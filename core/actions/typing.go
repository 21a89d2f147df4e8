package actions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// mostKeys is the longest text that is typed key by key.
const mostKeys = 120

// shortestCut is the least of a secret that is worth masking.
const shortestCut = 4

// keyless are the input types whose value cannot be typed the same way in every language.
var keyless = []string{"date", "time", "datetime-local", "month", "week", "color", "range"}

type inputArgs struct {
	Text  string `json:"text"`
	Clear *bool  `json:"clear,omitempty"`
}

var input = define(action[inputArgs]{
	Name: script.Input,
	Help: "Type into a field, replacing its text unless clear is false. Write dates as 2031-03-14.",
	Aims: aimsAlways,
	Label: func(s script.Step, a inputArgs) string {
		switch {
		case a.Text == "":
			return "Empty " + dom.Name(s.Target)
		case secretMark.MatchString(a.Text):
			return "Type the secret in " + dom.Name(s.Target)
		case s.Target != nil && (s.Target.Kind == dom.KindSlider || slices.Contains(keyless, s.Target.Hints.Type)):
			return "Set " + dom.Name(s.Target) + " to " + dom.Quote(a.Text)
		}
		return "Type " + dom.Quote(a.Text) + " in " + dom.Name(s.Target)
	},
	Run: func(ctx context.Context, t *turn, a inputArgs) error {
		return t.use(ctx, func(el *dom.Element) error {
			if el.Kind != dom.KindTextbox && el.Kind != dom.KindSlider {
				return problem.New(CodeBadAction, "Nothing can be typed in "+dom.Describe(t.step.Target)+".", "")
			}
			text, secret, err := t.textFor(ctx, el)
			if err != nil {
				return err
			}
			f := filling{turn: t, el: el, text: text, secret: secret, replace: a.Clear == nil || *a.Clear}
			return f.fill(ctx)
		})
	},
})

// textFor returns what to type, with any secret in it revealed for the element's own site. A password that
// a model types in clear becomes a secret here.
func (t *turn) textFor(ctx context.Context, el *dom.Element) (text string, secret bool, err error) {
	template := t.Step.Text("text")
	text, secrets, err := t.env.reveal(ctx, template, el.Page.Origin)
	if err != nil {
		return "", false, err
	}
	for _, s := range secrets {
		if err := t.mayType(ctx, s, el); err != nil {
			return "", false, err
		}
		template = strings.ReplaceAll(template, script.Placeholder(s.Name), t.env.noteUsed(s))
		t.typedCode = s.OneTime
	}
	if secret = len(secrets) > 0; el.Password && !secret && text != "" {
		template, secret = t.env.KeepSecret(guard.Secret{Value: text, Site: el.Page.Origin, Label: el.Name, OneTime: IsCodeField(el)}), true
		t.step.Params["text"] = guard.Masked(script.Names(template)[0])
	}
	t.Step = t.Step.MapText(strings.Clone)
	t.Step.Params["text"] = template
	return strings.ReplaceAll(text, "\r\n", "\n"), secret, nil
}

// filling is one field being given its text.
type filling struct {
	*turn
	el      *dom.Element
	text    string
	secret  bool
	replace bool
	// before is what stays in the field.
	before string
}

func (f *filling) fill(ctx context.Context) (err error) {
	if f.el.Disabled {
		// A model's element is not sought again between tries, so its facts may be out of date.
		if field, err := f.el.Read(ctx); err != nil || field.ReadOnly {
			return cmp.Or(err, error(&dom.Obstacle{Reason: dom.Disabled}))
		}
	}
	var field dom.Field
	switch {
	case slices.Contains(keyless, f.el.Hints.Type):
		if _, err := f.el.Aim(ctx, nil, dom.ToPress); err != nil {
			return err
		}
		if err := f.begin(ctx, f.el.Document, f.el, dom.ToFill, false); err != nil {
			return err
		}
		f.acted()
		field, err = f.el.SetValue(ctx, f.text)
	case f.el.Kind == dom.KindSlider:
		field, err = f.slide(ctx)
	default:
		field, err = f.typeText(ctx)
	}
	if errors.Is(err, cdp.ErrGone) && !f.Acted.IsZero() {
		return nil // A page may move on as soon as a code is complete.
	}
	if err != nil {
		return err
	}
	if cut := strings.TrimPrefix(field.Value, f.before); f.secret && len(cut) >= shortestCut && f.env.Guard().Mask(cut) == cut {
		f.env.Guard().Hide(script.Names(f.Step.Text("text"))[0], cut) // The field has shortened or rewritten it.
	}
	if field.Value != f.before+f.text && (!f.secret || field.Value == "") {
		f.Value = &field.Value
	}
	f.holds = func(ctx context.Context) error {
		field, err := f.el.Read(ctx)
		// A code that sends itself is gone from its field before it can be read.
		taken := field.Value == "" && (field.Gone || f.want == nil && f.watch(false).wrote())
		if err != nil || taken || f.shows(field.Value) {
			return err
		}
		what := dom.Name(f.step.Target) + " did not take the text."
		if !f.secret {
			what = dom.Name(f.step.Target) + " shows " + dom.Quote(field.Value) + " instead of " + dom.Quote(f.before+f.text) + "."
		}
		return problem.New(CodeSiteRefused, what, "Check that the value suits the field.")
	}
	return nil
}

func (f *filling) typeText(ctx context.Context) (dom.Field, error) {
	hints := f.step.Target.Hints
	if hints.Focused {
		if err := f.begin(ctx, f.el.Document, f.el, dom.ToFill, false); err != nil {
			return dom.Field{}, err
		}
	} else if err := f.press(ctx, f.el, nil, cdp.Click{}, dom.ToFill); err != nil {
		return dom.Field{}, err
	}
	f.unact() // Clicking a field twice does no harm.
	field, err := f.el.Enter(ctx, f.replace)
	switch {
	case err != nil:
		return field, err
	case field.Gone:
		return field, &dom.Obstacle{Reason: dom.Gone}
	case field.ReadOnly:
		return field, &dom.Obstacle{Reason: dom.Disabled}
	case !field.Focused:
		return field, &dom.Obstacle{Reason: dom.Covered}
	case !f.replace:
		f.before = field.Value
	}
	f.Typed = f.text
	f.acted()
	defer f.acted()
	if err := f.send(ctx, field.Value != "", hints.Keys || hints.Tag == ""); err != nil {
		return field, err
	}
	if field, err = f.el.Read(ctx); err != nil || f.shows(field.Value) || !f.replace || field.Gone || !field.Focused || len(f.text) > mostKeys {
		return field, err
	}
	// A field that has emptied itself, or sent something, may have taken the text, and would take it twice.
	sent := slices.ContainsFunc(f.env.group.Since(f.Start).Requests, func(r cdp.Request) bool { return isWrite(r.Method) && !isNoise(r) })
	if field.Value == "" || f.secret || sent || strings.ContainsAny(f.text, ",;") && len(field.Value) < len(f.text)/2 {
		return field, nil
	}
	return f.typeSlowly(ctx)
}

// send types the text. Where no script listens for keys, only the last one is pressed. A secret goes in at
// one stroke, so that no part of it can follow the focus elsewhere.
func (f *filling) send(ctx context.Context, occupied, everyKey bool) error {
	_, size := utf8.DecodeLastRuneInString(f.text)
	switch {
	case f.text == "" && occupied && f.replace:
		return f.key(ctx, "Backspace")
	case f.secret:
		return errors.Join(f.Tab.Insert(ctx, f.text), f.key(ctx, "End"))
	case everyKey && len(f.text) <= mostKeys || len(f.text) == size:
		return f.Tab.Type(ctx, f.text)
	}
	if err := f.Tab.Insert(ctx, f.text[:len(f.text)-size]); err != nil {
		return err
	}
	return f.Tab.Type(ctx, f.text[len(f.text)-size:])
}

// typeSlowly starts again for a field whose script needs a turn after each key.
func (f *filling) typeSlowly(ctx context.Context) (dom.Field, error) {
	field, err := f.el.Enter(ctx, true)
	if err != nil || !field.Focused {
		return field, err
	}
	if err := errors.Join(f.key(ctx, "Backspace"), dom.NextFrame(ctx, f.el.Document)); err != nil {
		return field, err
	}
	for _, r := range f.text {
		if field, err = f.el.Read(ctx); err != nil || !field.Focused {
			return field, err
		}
		if err := errors.Join(f.Tab.Type(ctx, string(r)), dom.NextFrame(ctx, f.el.Document)); err != nil {
			return field, err
		}
	}
	return f.el.Read(ctx)
}

// shows reports whether a field's value is the text, allowing for how the field lays it out.
func (f *filling) shows(value string) bool {
	var recorded *string
	if f.want != nil {
		recorded = f.want.Value
	}
	if recorded != nil && value == *recorded && (value == "" || !f.env.values.Differ(f.Step.Text("text"))) {
		return true
	}
	return laidOut(f.before+f.text, value, recorded != nil) && (!f.secret || value == f.before+f.text || !f.el.Password)
}

// laidOut reports whether value is text with only spacing, case or a mask's punctuation changed. What could
// change a number, such as a decimal point, passes only where the field is known to rewrite its text.
func laidOut(text, value string, rewrites bool) bool {
	keep := func(s string, also string) string {
		return strings.ToLower(strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune(also, r) {
				return -1
			}
			return r
		}, s))
	}
	text, value = keep(text, ""), keep(value, "")
	if text == value {
		return true
	}
	if text == "" || strings.HasPrefix(text, "-") != strings.HasPrefix(value, "-") {
		return strings.Trim(value, "()-/_") == text
	}
	mask := "()-/_:%"
	if !strings.Contains(text, ",") {
		mask += ","
	}
	if bare := keep(value, mask); bare == keep(text, mask) || bare == keep(text, mask)+".00" {
		return true
	}
	if !rewrites {
		return false
	}
	if i := strings.LastIndexAny(text, ",;"); i >= 0 && text[i+1:] == value && !strings.ContainsAny(text[max(i-1, 0):], "0123456789") {
		return true // The rest became tags.
	}
	if !strings.Contains(text, ".") {
		mask += "."
	}
	// A mask may add a country code, and a suggestion the rest of a word. Neither may lengthen a number.
	text, bare := keep(text, mask+"+"), keep(value, mask+"+")
	return text == bare || strings.HasPrefix(value, "+") && strings.HasSuffix(bare, text) ||
		strings.ContainsFunc(text, unicode.IsLetter) && strings.HasPrefix(bare, text) ||
		!strings.ContainsAny(strings.Replace(bare, text, "", 1), "0123456789") && strings.Contains(bare, text) && !strings.ContainsFunc(text, unicode.IsLetter)
}
