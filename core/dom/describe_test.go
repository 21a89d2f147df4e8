package dom_test

import (
	"fmt"
	"strings"
	"testing"

	"errand/core/actions"
	"errand/internal/sitetest"
)

func observe(t *testing.T, env *actions.Env) *actions.Observation {
	t.Helper()
	o, err := env.Observe(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func describes(t *testing.T, markup, want string) {
	t.Helper()
	if got := observe(t, open(t, map[string]string{"/": markup})).Text; got != strings.TrimSpace(want) {
		t.Errorf("got\n%s\n\nwant\n%s", got, strings.TrimSpace(want))
	}
}

func TestControlsStandAmidTheText(t *testing.T) {
	describes(t, `<h1>Order</h1><p>Read the <a href=/terms>terms</a> first. [9] button "Pay"</p>
		<label>Name <input value=Ada required></label><label>Password <input type=password value=hunter2></label>
		<label><input type=checkbox checked> Gift</label><label>Size <select><option>S<option selected>M</select></label>
		<table><tr><td>Gear<td>4.20<td><button disabled>Add</button></table>
		<div id=d>Listens</div><span style="cursor:pointer">Looks it</span><script>$('#d').onclick = () => {}</script>`, `
# Order
Read the
[1] link "terms"
first. (9) button "Pay"
[2] textbox "Name" value="Ada" required
[3] textbox "Password" password filled
[4] checkbox "Gift" checked
[5] select "Size" value="M" options: S | M
Gear | 4.20
[6] button "Add" disabled
[7] clickable "Listens"
[8] clickable "Looks it"`)
}

func TestWhatIsHiddenIsLeftOut(t *testing.T) {
	describes(t, `<button hidden>a</button><button style="visibility:hidden">b</button><div style="opacity:0"><button>c</button></div>
		<div style="height:0;overflow:hidden"><button>d</button>words</div><details><summary>More</summary><button>e</button></details>
		<button style="position:absolute;left:-9999px">f</button><input type=hidden value=g>
		<div style="position:relative"><button>h</button><div style="position:absolute;inset:0;background:#fff"></div></div>
		<label for=styled>Styled</label><input id=styled type=checkbox style="display:none">
		<div style="display:contents"><button>Shown</button></div>`, `
[1] button "More" closed
[2] checkbox "Styled" unchecked
[3] button "Shown"`)
}

func TestADialogCoversThePage(t *testing.T) {
	const behind = `<h1>Shop</h1><button>Buy</button><p style="margin-top:1000px">Further down <button>Help</button>`
	for _, dialog := range []string{
		`<dialog><p>Sure?</p><button>Yes</button></dialog><script>$('dialog').showModal()</script>`,
		`<div style="position:fixed;inset:0;background:#0008"><div style="margin:200px;background:#fff"><p>Sure?</p><button>Yes</button></div></div>`,
	} {
		text := observe(t, open(t, map[string]string{"/": behind + dialog})).Text
		if text, _, _ = strings.Cut(text, "\n("); text != "Sure?\n[1] button \"Yes\"" {
			t.Errorf("got\n%s", text)
		}
	}
}

func TestFramesAndShadowRootsAreReadInPlace(t *testing.T) {
	env := open(t, map[string]string{
		"/": `<button>First</button><iframe title=Card src="OTHER/card"></iframe><iframe hidden src=/inner></iframe>
			<open-box>Slotted</open-box><div id=closed style="width:200px"></div>
			<iframe sandbox srcdoc="<a href=/x>No scripts</a>"></iframe><script>
			$('open-box').attachShadow({mode: 'open'}).innerHTML = '<button><slot></slot></button>';
			$('#closed').attachShadow({mode: 'closed'}).innerHTML = '<input aria-label=Coupon>'</script>`,
		"/card":  `<input aria-label=Number><iframe src=/inner height=60></iframe>`,
		"/inner": `<button>Deep</button>`,
	})
	const want = `[1] button "First"
frame "Card":
  [2] textbox "Number"
  frame:
    [3] button "Deep"
[4] button "Slotted"
[5] textbox "Coupon"
frame:
  [6] link "No scripts"`
	sitetest.Until(t, "every frame", func() bool { return len(env.Tab().Documents()) >= 5 })
	var got string
	defer func() { t.Log(got) }()
	sitetest.Until(t, "the description", func() bool {
		got = observe(t, env).Text
		return len(got) >= len(want)
	})
	numbers := strings.NewReplacer("1", "", "2", "", "3", "", "4", "", "5", "", "6", "")
	if numbers.Replace(got) != numbers.Replace(want) {
		t.Errorf("want\n%s", want)
	}
}

func TestALongPageShowsOnlyWhatIsNearAndKeepsItsNumbers(t *testing.T) {
	var rows strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&rows, `<tr style="height:30px"><td>Row %d<td><button>Open %d</button>`, i, i)
	}
	env := open(t, map[string]string{"/": `<table>` + rows.String() + `</table><footer><button style="position:fixed;bottom:0;left:0;width:100%;height:60px">Chat</button></footer>`})
	first := observe(t, env)
	if !strings.Contains(first.Text, "Row 0\n[1] button \"Open 0\"") || strings.Contains(first.Text, "Row 200") || !strings.Contains(first.Text, `"Chat"`) {
		t.Fatalf("got\n%s", first.Text)
	}
	step, err := actions.FromModel("scroll", []byte(`{"pages": 1}`))
	if err == nil {
		_, err = env.Do(t.Context(), step)
	}
	if err != nil {
		t.Fatal(err)
	}
	second := observe(t, env)
	if !strings.Contains(second.Text, "[4] button \"Open 3\"") || !strings.Contains(second.Text, "screens above") {
		t.Fatalf("after scrolling, got\n%s", second.Text)
	}
	fitted, numbers := second.Fit(1200)
	if len(fitted) > 1200 || strings.Contains(fitted, `"Open 3"`) || !strings.Contains(fitted, `"Open 30"`) ||
		!strings.Contains(fitted, "left out") || len(numbers) != strings.Count(fitted, "] ") {
		t.Fatalf("fitted, got %v and\n%s", numbers, fitted)
	}
}
