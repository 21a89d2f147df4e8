package actions_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/replay"
	"errand/internal/sitetest"
)

func asJSON(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

func fileWith(t *testing.T, dir, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAModelIsOfferedWhatItIsEquippedFor(t *testing.T) {
	t.Parallel()
	env := sitetest.Open(t, patient, guard.Options{})
	offered := func(name string) bool {
		return slices.ContainsFunc(env.ForModel(), func(d actions.Definition) bool { return d.Name == name || d.Schema.Properties[name] != nil })
	}
	for name, equipment := range map[string]actions.Equipment{
		"evaluate": {Scripts: true}, "screenshot": {Screenshots: true}, "coordinate_x": {Coordinates: true},
		"write_file": {Workspace: t.TempDir()}, "files_to_display": {Workspace: t.TempDir()}, "extract": {Reader: &reader{}},
	} {
		if _ = env.Equip(actions.Equipment{}); offered(name) {
			t.Errorf("%s is offered with no equipment", name)
		}
		if err := env.Equip(equipment); err != nil || !offered(name) {
			t.Errorf("%s is not offered (%v)", name, err)
		}
	}
}

func TestAModelHasOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	chosen, elsewhere := t.TempDir(), t.TempDir()
	fileWith(t, chosen, "My notes.txt", []byte("The key is "+marker))
	private := fileWith(t, elsewhere, "private.txt", []byte("diary"))
	if err := os.Symlink(private, filepath.Join(chosen, "link.txt")); err != nil {
		t.Fatal(err)
	}
	m := equip(t, sitetest.New(t, map[string]string{"/": "Hello"}), guard.Options{Files: []string{chosen}}, actions.Equipment{ShowFiles: true})
	m.env.Guard().AddSecret(guard.Secret{Name: "key", Value: marker})
	if summary := m.env.FileSummary(); !strings.Contains(summary, `"My notes.txt"`) {
		t.Errorf("the files are listed as %q", summary)
	}
	if _, err := os.Stat(m.dir); err == nil {
		t.Error("the workspace was made before it was needed")
	}
	m.reads("read_file", `{"file_name": "My notes.txt"}`, "The key is <secret>key</secret>")
	m.reads("read_file", `{"file_name": "My notes.txt", "start_from_char": 13}`, "not "+marker[2:])
	for _, name := range []string{private, "link.txt", chosen + "/../" + filepath.Base(elsewhere) + "/private.txt"} {
		m.fails("read_file", `{"file_name": `+asJSON(name)+`}`, "has no file")
	}
	m.reads("write_file", `{"file_name": "../Price list.csv", "content": "item,price\n{{a}},-5"}`, "Saved as Price-list.csv.")
	m.does("append_file", `{"file_name": "Price list.csv", "content": "=1+1,`+marker+`"}`)
	m.does("write_file", `{"file_name": "todo.md", "content": "- [ ] one", "trailing_newline": false}`)
	m.does("write_file", `{"file_name": "todo.md", "content": "- [ ] two", "append": true, "leading_newline": true}`)
	m.reads("replace_file", `{"file_name": "todo.md", "old_str": "[ ]", "new_str": "[x]"}`, ": 2.")
	if summary := m.env.FileSummary(); !strings.Contains(summary, "Price-list.csv") || !strings.Contains(summary, "- [x] one\n- [x] two") {
		t.Errorf("the files are listed as %q", summary)
	}
	m.fails("done", `{"text": "Here", "files_to_display": ["report.md"]}`, "has no file")
	result := m.does("done", `{"text": "Here", "files_to_display": ["Price-list.csv"]}`)
	if result.Answer != "Here\n\nPrice-list.csv:\nitem,price\n{{a}},-5\n'=1+1,<secret>key</secret>" ||
		!slices.Equal(result.Attachments, []string{filepath.Join(m.dir, "Price-list.csv")}) {
		t.Errorf("the answer is %q, with %q", result.Answer, result.Attachments)
	}
	m.saves("navigate")
}

func TestAnUploadIsApprovedAndNeverStale(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<a href=/report download>Fetch</a>
		<script>const send = (where) => async (e) => tell(where + ':' + await e.target.files[0].text())</script>
		<label>Photo <input type=file onchange="send('photo')(event)"></label>
		<button onclick="Object.assign(document.createElement('input'), {type: 'file', onchange: send('letter')}).click()">Letter</button>
		<div><button onclick="tell('pressed')">Receipt</button><input type=file hidden onchange="send('receipt')(event)"></div>`})
	day := "Monday"
	site.Handle("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.txt"`)
		_, _ = io.WriteString(w, day)
	})
	picked := fileWith(t, t.TempDir(), "me.txt", []byte("me"))
	var asked []string
	choice := guard.No
	m := equip(t, site, guard.Options{Files: []string{picked}, Ask: func(_ context.Context, q guard.Question) guard.Answer {
		asked = append(asked, string(q.Kind)+" "+q.Element)
		return guard.Answer{Choice: choice}
	}}, actions.Equipment{})
	m.does("write_file", `{"file_name": "letter.txt", "content": "Dear Monday", "trailing_newline": false}`)
	m.fails("upload_file", `{"index": <Photo>, "path": "letter.txt"}`, "not approved")
	m.fails("upload_file", `{"index": <Photo>, "path": "todo.md"}`, "is empty")
	m.fails("upload_file", `{"index": <Photo>, "path": `+asJSON(fileWith(t, t.TempDir(), "private.txt", []byte("diary")))+`}`, "has no file")
	site.Expect(t)
	choice = guard.Once
	m.does("click", `{"index": <Fetch>}`)
	for i, upload := range []string{`<Photo>, "path": "me.txt"`, `<Letter>, "path": "letter.txt"`, `<Receipt>, "path": "report.txt"`} {
		m.does("upload_file", `{"index": `+upload+`}`)
		site.Await(t, i+1)
	}
	site.Expect(t, "photo:me", "letter:Dear Monday", "receipt:Monday")
	if len(asked) != 4 || asked[2] != "send Attach “letter.txt” at “Letter”" {
		t.Errorf("the person was asked %q", asked)
	}

	a := m.saves("navigate", "click", "upload_file", "upload_file", "upload_file")
	if err := replay.CheckValues(a, nil); err == nil || !strings.Contains(err.Error(), "needs a file for “letter”") {
		t.Errorf("with no letter, got %v", err)
	}
	day = "Tuesday"
	letter := fileWith(t, t.TempDir(), "new.txt", []byte("Dear Tuesday"))
	env := sitetest.Open(t, patient, guard.Options{Files: []string{picked, letter}})
	if _, err := replay.Run(t.Context(), env, a, replay.Options{Values: map[string]string{"letter": letter}}); err != nil {
		t.Fatal(err)
	}
	site.Await(t, 3)
	site.Expect(t, "photo:me", "letter:Dear Tuesday", "receipt:Tuesday")
}

func TestPDFsAndPictures(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{
		"/": `<title>Monday's bill</title><h1>Счёт № 7</h1>
			<table border><tr><th>Item<th>Debit<th>Credit<tr><td>Office chair<td><td>12.50</table><p dir=rtl>السلام عليكم`,
		"/sly":    `<style>@media print { body::after { content: "` + marker + `" } }</style>Nothing to see`,
		"/framed": `Ours <iframe src="OTHER/"></iframe>`,
	})
	site.Handle("/leak", func(http.ResponseWriter, *http.Request) { site.Note("leak") })
	chosen := t.TempDir()
	m := equip(t, site, guard.Options{SignedIn: true, Files: []string{chosen}}, actions.Equipment{Screenshots: true})
	m.reads("save_as_pdf", `{"paper_format": "A4", "footer_template": "<img src=`+site.URL+`/leak><p style='font-size:9px'>Our footer</p>"}`, "Saved as Mondays-bill.pdf.")
	m.reads("read_file", `{"file_name": "Mondays-bill.pdf"}`, "--- Page 1 ---", "Счёт № 7", "Item | Debit | Credit\nOffice chair |  | 12.50", "السلام عليكم", "Our footer")
	if len(m.does("screenshot", `{}`).Pictures) != 1 {
		t.Error("the model got no picture")
	}
	saved, _ := os.ReadFile(m.does("screenshot", `{"file_name": "bill"}`).Attachments[0])
	if _, err := png.Decode(bytes.NewReader(saved)); err != nil || len(m.does("read_file", `{"file_name": "bill.png"}`).Pictures) != 1 {
		t.Errorf("the saved picture cannot be read: %v", err)
	}
	env := sitetest.Open(t, patient, guard.Options{})
	site.Page("/", `<title>Tuesday's bill</title>Paid`)
	if _, err := replay.Run(t.Context(), env, m.saves("navigate", "save_as_pdf", "screenshot"), replay.Options{}); err != nil ||
		len(env.Downloads()) != 2 || filepath.Base(env.Downloads()[0]) != "Tuesdays-bill.pdf" {
		t.Errorf("a replay saved %q and gave %v", env.Downloads(), err)
	}

	long := "# Отчёт\n\n| Item | Price |\n|---|--:|\n| Desk lamp | 40 |\n\n<b>a tag</b> ![](" + site.URL + "/leak)\n\n"
	for i := range 240 {
		long += fmt.Sprintf("Paragraph %d says the same thing. %s\n\n", i, map[bool]string{true: "Zebras migrate quietly."}[i == 200])
	}
	tabs := len(m.env.Group().Tabs())
	m.does("write_file", `{"file_name": "report.pdf", "content": `+asJSON(long)+`}`)
	m.does("append_file", `{"file_name": "report.pdf", "content": "The end."}`)
	printed, _ := os.ReadFile(filepath.Join(m.dir, "report.pdf"))
	fileWith(t, chosen, "copy.pdf", printed)
	m.reads("read_file", `{"file_name": "copy.pdf"}`, "Отчёт\nItem | Price\nDesk lamp | 40\n<b>a tag</b>", "The end.")
	m.reader.room = 3000
	m.reads("read_file", `{"file_name": "copy.pdf"}`, "pages are shown", "Отчёт", "Zebras", "not Paragraph 100 ")
	m.reads("read_long_content", `{"goal": "Paragraph 100", "source": "copy.pdf"}`, "Отчёт", "Paragraph 100 ")
	if site.Expect(t); len(m.env.Group().Tabs()) != tabs {
		t.Error("printing opened a tab")
	}

	m.does("navigate", `{"url": "`+site.URL+`/framed"}`)
	sitetest.Until(t, "the frame", func() bool { return strings.Contains(m.does("extract", `{"query": "all"}`).Content, "is left out") })
	kept := m.reads("save_as_pdf", `{"file_name": "framed"}`, "only for the user").Attachments[0]
	m.fails("read_file", `{"file_name": `+asJSON(kept)+`}`, "has no file")
	m.env.Guard().AddSecret(guard.Secret{Name: "key", Value: marker})
	m.does("navigate", `{"url": "`+site.URL+`/sly"}`)
	m.fails("save_as_pdf", `{}`, "secret")
}
