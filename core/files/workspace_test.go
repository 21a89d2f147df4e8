package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/core/files"
)

const secret = `pa"ss,word`

func workspace(t *testing.T) *files.Workspace {
	return &files.Workspace{Dir: filepath.Join(t.TempDir(), "work"), Mask: strings.NewReplacer(secret, "<secret>pw</secret>").Replace}
}

func wantProblem(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a problem with %q", err, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestNames(t *testing.T) {
	for written, want := range map[string]string{
		"my  notes (2).MD": "my-notes-(2).md", "../../etc/a.txt": "a.txt", `C:\Users\a:b*.csv`: "ab.csv", "报告_हिंदी.pdf": "报告_हिंदी.pdf",
		".hidden.md": "hidden.md", "CON.txt": "_CON.txt", "a\u202eb\x00.txt": "ab.txt", "..": "", "?.md": "", "dir/": "",
		strings.Repeat("я", 300) + ".txt": strings.Repeat("я", 60) + ".txt",
	} {
		if got := files.Clean(written); got != want {
			t.Errorf("%q became %q, want %q", written, got, want)
		}
	}
}

func TestAWorkspaceIsPrivateKeptAndClosed(t *testing.T) {
	w, ctx := workspace(t), t.Context()
	must(w.Write(ctx, "todo.md", "plan"))
	if info := must(os.Stat(w.Dir)); info.Mode().Perm() != 0o700 || must(os.Stat(w.Path("todo.md"))).Mode().Perm() != 0o600 {
		t.Errorf("others may look into the workspace: %v", info.Mode())
	}
	w = &files.Workspace{Dir: w.Dir, Mask: w.Mask}
	if got := must(w.Read(ctx, "todo.md")).Text(); got != "plan" {
		t.Errorf("opened again, todo.md holds %q", got)
	}
	if first, second := must(w.Save("a.png", nil)), must(w.Save("a.png", nil)); first != "a.png" || second != "a-2.png" {
		t.Errorf("two pictures were saved as %s and %s", first, second)
	}

	outside := filepath.Join(t.TempDir(), "private.txt")
	if os.WriteFile(outside, []byte("diary"), 0o600) != nil || os.Symlink(outside, w.Path("link.txt")) != nil {
		t.Fatal("no link could be made")
	}
	_, err := w.Read(ctx, "link.txt")
	wantProblem(t, err, "There is no file")
	_, err = w.Append(ctx, "link.txt", "more")
	wantProblem(t, err, "There is no file")
	must(w.Write(ctx, "link.txt", "mine"))
	if got := string(must(os.ReadFile(outside))); got != "diary" {
		t.Errorf("the file outside now holds %q", got)
	}
}

func TestEveryTypeIsWrittenAddedToAndChanged(t *testing.T) {
	w, ctx := workspace(t), t.Context()
	for name, texts := range map[string][3]string{
		"a.txt":   {"old\n", "old " + secret, "new\nnew <secret>pw</secret>"},
		"a.md":    {"# old", "er", "# newer"},
		"a.json":  {`{"old": 1}`, "\n", "{\"new\": 1}\n"},
		"a.jsonl": {`{"old": 1}`, "[2]\n", "{\"new\": 1}\n[2]\n"},
		"a.csv":   {"old,é", secret + ",2", "new,é\n<secret>pw</secret>,2\n"},
		"a.html":  {"<p>old", "</p>", "<p>new</p>"},
		"a.xml":   {"<old>", "</old>", "<new></new>"},
		"a.docx":  {"old", secret, "new\n\n<secret>pw</secret>\n"},
	} {
		_, err := w.Append(ctx, name, texts[1])
		wantProblem(t, err, "There is no file")
		must(w.Write(ctx, name, texts[0]))
		must(w.Append(ctx, name, texts[1]))
		if _, _, err := w.Replace(ctx, name, "old", "new"); err != nil {
			t.Error(err)
		}
		if got := must(files.Read(ctx, w.Path(name))).Text(); got != texts[2] {
			t.Errorf("%s holds %q, want %q", name, got, texts[2])
		}
	}
}

func TestABadWriteLosesNothing(t *testing.T) {
	w, ctx := workspace(t), t.Context()
	for name, bad := range map[string][2]string{
		"a.json": {`{"a":`, "not be valid JSON"}, "a.jsonl": {"1\n{", "Line 2"}, "a.csv": {"a,b\n\"Big\" box,1\nc,2", "Line 2"},
		"a.txt": {strings.Repeat("x", files.MaxWritten+1), "limit of 10 MB"},
	} {
		must(w.Write(ctx, name, "1\n"))
		_, err := w.Write(ctx, name, bad[0])
		if wantProblem(t, err, bad[1]); string(must(os.ReadFile(w.Path(name)))) != "1\n" {
			t.Errorf("%s was changed", name)
		}
	}
	for name, want := range map[string]string{"a.png": "not a type", "notes": "not a type", "/": "not a name", secret + ".txt": "may not hold a secret"} {
		_, err := w.Write(ctx, name, "1")
		wantProblem(t, err, want)
	}
	for _, sought := range []string{"", "absent"} {
		_, _, err := w.Replace(ctx, "a.txt", sought, "b")
		wantProblem(t, err, "is not in a.txt")
	}
	must(w.Save("edited.docx", must(os.ReadFile("testdata/sample.docx"))))
	_, err := w.Append(ctx, "edited.docx", "more")
	wantProblem(t, err, "cannot be changed")
}

func TestCSVKeepsTextAsTextAndNumbersAsNumbers(t *testing.T) {
	w := workspace(t)
	for written, want := range map[string]string{
		`=1+1,@SUM(A1),+44 20 7946,-2+3," =A1",-`:   `'=1+1,'@SUM(A1),'+44 20 7946,'-2+3,' =A1,-`,
		`-5,+3.25,"-1,234.50",-1e3,-7%,-$4,-.5,007`: `-5,+3.25,"-1,234.50",-1e3,-7%,-$4,-.5,007`,
		`5" nail, "a, b",x;=1+1,,`:                  `"5"" nail","a, b","x;=1+1",,`,
		"a;b;1,5\r\n\r\n=2;\"x\ny\"":                "a;b;\"1,5\"\n'=2;\"x\ny\"",
		"Имя,'=1":                                   "\ufeffИмя,'=1",
	} {
		if got := string(must(os.ReadFile(w.Path(must(w.Write(t.Context(), "a.csv", written)))))); got != want+"\n" {
			t.Errorf("%q became %q, want %q", written, got, want)
		}
	}
	must(w.Save("theirs.csv", []byte("2,=A1*2")))
	if got := string(must(os.ReadFile(w.Path(must(w.Append(t.Context(), "theirs.csv", "3,=1+1")))))); got != "2,=A1*2\n3,'=1+1\n" {
		t.Errorf("a person's own sheet became %q", got)
	}
}
