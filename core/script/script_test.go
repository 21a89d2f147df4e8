package script

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `{"version": 1, "name": "Pay", "variables": [{"name": "amount", "default": "250 €", "secret": false}],
 "initial_actions": [{"navigate": {"url": "https://bank.example/pay"}},
  {"input": {"text": "{{amount}}", "target": {"kind": "textbox", "name": "Amount"}, "effects": {}}}]}`

func read(t *testing.T, text string) *Automation {
	t.Helper()
	a, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := read(t, sample)
	if want.Steps[0].Effects != nil || want.Steps[1].Effects == nil || want.Steps[1].Target.Name != "Amount" {
		t.Fatalf("read %+v", want.Steps)
	}
	written, _ := want.Encode()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{string(written), "\ufeff" + sample, wide, strings.ReplaceAll(sample, "\n", "\r\n")} {
		if got := read(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
	if bare := read(t, `[{"go_back": {}}, {"wait": {"seconds": null}}]`); len(bare.Steps) != 2 || len(bare.Steps[1].Params) != 0 {
		t.Errorf("a bare list gave %+v", bare)
	}
}

func TestAMalformedFileSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		" ":                    "empty",
		"{\n\"name\": 'x'}":    "line 2",
		`{"name": 4}`:          `"name" cannot be a JSON number`,
		`{"name": "No steps"}`: "no steps",
		`{"version": 2, "initial_actions": [{"teleport": {}}]}`: "newer Errand",
		`[{"click": {}, "wait": {}}]`:                           "step 1, there must be exactly one action",
		`[{"wait": {}}, {"click": {"target": {"label": "x"}}}]`: `step 2, under "target", unknown field "label"`,
		`[{"input": {"text": "{{who}}"}}]`:                      "{{who}}",
		strings.Replace(sample, "false", "true", 1):             "value written in the file",
		strings.Replace(sample, "€", "\x80", 1):                 "UTF-8",
		strings.Repeat("[", 100_000):                            "not valid JSON",
		strings.Repeat(" ", MaxBytes) + sample:                  "limit",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(`[{"drag": {"target": {"within": [{"text": "{{{}}"}]}, "to": {}, "part": "paging"}}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		written, err := a.Encode()
		if err == nil {
			_, err = Read(bytes.NewReader(written))
		}
		if err != nil {
			t.Fatalf("what was read could not be read again: %v", err)
		}
	})
}

func TestEscapedTextStaysText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	parts := []string{"{", "}", "{{", "}}", "a", " ", "{{a}}", "{{{}}"}
	for range 5000 {
		var text string
		for range r.IntN(8) {
			text += parts[r.IntN(len(parts))]
		}
		if got := Expand(Escape(text), func(string) string { return "VALUE" }); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	}
	if got := Expand("{{a}} {{ b }}", func(name string) string { return "{{" + name + name + "}}" }); got != "{{aa}} {{bb}}" {
		t.Errorf("a value was read as a template: %q", got)
	}
}

func typed(label, text string) Step {
	return Step{Action: Input, Params: map[string]any{"text": text}, Target: &Target{Kind: "textbox", Name: label}}
}

func TestTypedValuesBecomeNamedVariables(t *testing.T) {
	a := Compile("", []Step{
		typed("E-mail address *", "ada@example.test"), typed("Repeat it", "ada@example.test"),
		typed("Quantity", "1"), typed("Quantity", "1"), typed("", "x"), typed("件名", "会議"), typed("Note", ""),
	}, nil)
	var got []string
	for _, step := range a.Steps {
		got = append(got, step.Text("text"))
	}
	want := []string{"{{e_mail_address}}", "{{e_mail_address}}", "{{quantity}}", "{{quantity_2}}", "{{text}}", "{{件名}}", ""}
	if !reflect.DeepEqual(got, want) || len(a.Variables) != 5 || a.Variables[0].Label != "E-mail address" {
		t.Errorf("got %q and %+v", got, a.Variables)
	}
}

func TestWhatFollowsATypedValue(t *testing.T) {
	for _, c := range []struct{ typed, kind, name, want string }{
		{"acme", "link", "Acme Ltd", "{{v}} Ltd"},
		{"1250", "button", "Pay $1,250.00", "Pay ${{v}}"},
		{"75", "button", "Pay $75", "Pay ${{v}}"},
		{"Portl", "option", "Portland", "Portland"},
		{"Save", "button", "Save", "Save"},
		{"2", "link", "Page 2", "Page 2"},
		{"250", "link", "Invoice 12500", "Invoice 12500"},
		{"ada", "link", "ada@example.test", "ada@example.test"},
		{"Name", "textbox", "Name of pet", "Name of pet"},
	} {
		a := Compile("", []Step{typed("v", c.typed), {Action: Click, Target: &Target{Kind: c.kind, Name: c.name}}}, nil)
		if got := a.Steps[1].Target.Name; got != c.want {
			t.Errorf("after typing %q, %q became %q, want %q", c.typed, c.name, got, c.want)
		}
	}
}

func TestAskingForThePasswordAgainIsNotASignIn(t *testing.T) {
	for button, want := range map[string]Part{"Sign in": PartSignIn, "Delete my account": ""} {
		page := &Page{URL: "https://shop.example/account", Passwords: 1}
		steps := []Step{typed("Email", "a@example.test"), typed("Password", "{{password}}"), {Action: Click, Target: &Target{Name: button, Hints: Hints{Type: "submit"}}}}
		for _, step := range steps {
			step.Target.Page = page
		}
		for _, step := range Compile("", steps, []Variable{{Name: "password", Secret: true}}).Steps {
			if step.Part != want {
				t.Errorf("before %q, a step is part of %q", button, step.Part)
			}
		}
	}
}
