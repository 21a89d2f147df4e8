package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"errand/core/runner"
	"errand/core/vault"
	"errand/internal/chrometest"
	"errand/internal/modeltest"
)

const (
	scriptedModel = "ollama:" + modeltest.Name
	// patience is only there to end a test that hangs.
	patience = 2 * time.Minute
	// asProgram makes the test binary act as errand, so that signals and exit codes are real.
	asProgram = "ERRAND_TEST_AS_PROGRAM"
)

func TestMain(m *testing.M) {
	keyring.MockInitWithError(errors.New("no keychain in tests"))
	if os.Getenv(asProgram) != "" {
		os.Exit(Main(os.Args[1:], func(runner.Config) error { return errors.New("no window in tests") }))
	}
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp moves into an empty folder, on a computer with a browser, no screen, no keychain and no model.
func setUp(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("ERRAND_CHROME", chrometest.Path(t))
	t.Setenv("ERRAND_DATA_DIR", "data")
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "OPENAI_API_KEY", "OPENAI_BASE_URL", vault.PassphraseVariable} {
		t.Setenv(name, "")
	}
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Clean(name), []byte(text), 0o600))
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (o *output) await(t *testing.T, text string) {
	t.Helper()
	o.awaitAfter(t, 0, text)
}

func (o *output) awaitAfter(t *testing.T, offset int, text string) {
	t.Helper()
	found := false
	defer func() {
		if !found {
			t.Log(o)
		}
	}()
	await(t, text, func() bool { found = strings.Contains(o.String()[offset:], text); return found })
}

type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr output
}

func start(t *testing.T, args ...string) *process {
	t.Helper()
	return feed(t, "", args...)
}

func feed(t *testing.T, stdin string, args ...string) *process {
	t.Helper()
	p := prepare(t, args...)
	p.cmd.Stdin = strings.NewReader(stdin)
	check(t, p.cmd.Start())
	return p
}

func prepare(t *testing.T, args ...string) *process {
	t.Helper()
	program, err := os.Executable()
	check(t, err)
	p := &process{t: t, cmd: exec.CommandContext(t.Context(), program, args...)}
	p.cmd.Env = append(os.Environ(), asProgram+"=1")
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return p
}

// signal reaches the whole process group, as a terminal's Ctrl-C does.
func (p *process) signal(signal syscall.Signal) *process {
	check(p.t, syscall.Kill(-p.cmd.Process.Pid, signal))
	return p
}

func (p *process) exits(code int) *process {
	p.t.Helper()
	defer time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() }).Stop()
	_ = p.cmd.Wait() // the code is checked below
	if got := p.cmd.ProcessState.ExitCode(); got != code || strings.Contains(p.stderr.String(), "goroutine ") {
		p.t.Fatalf("errand %q exited with %d, not %d:\n%s%s", p.cmd.Args[1:], got, code, &p.stdout, &p.stderr)
	}
	return p
}

// decode reads stdout, which must be exactly one JSON value.
func decode[T any](p *process) (value T) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &value); err != nil {
		p.t.Fatalf("%v in stdout:\n%s", err, &p.stdout)
	}
	return value
}

func expectText(t *testing.T, in *output, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(in.String(), text) {
			t.Errorf("%q is not in:\n%s", text, in)
		}
	}
}
