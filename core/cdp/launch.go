package cdp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/chromedp/chromedp"

	"errand/core/problem"
)

const (
	startLimit = 45 * time.Second
	// exitLimit is how long Chrome gets to write its cookies before it is killed.
	exitLimit = 15 * time.Second
)

var errProfileInUse = problem.New("profile_in_use", "Errand's browser profile is already open in another window or command.",
	"Close that browser window or let the other run finish, then try again.")

// secretVariable matches what Errand reads from its environment and the browser has no use for.
var secretVariable = regexp.MustCompile(`^(ERRAND_SECRET_.*|(OPENAI|ANTHROPIC|GEMINI|OLLAMA)_API_KEY)=`)

// LaunchOptions say which browser to start, and on which profile.
type LaunchOptions struct {
	Path       string
	ProfileDir string
	Headless   bool
}

// process is a browser that Errand started.
type process struct {
	cmd    *exec.Cmd
	output tail
	exited chan struct{}
}

// Launch starts a browser and controls it through a private pipe. ctx bounds only the start.
func Launch(ctx context.Context, options LaunchOptions) (*Browser, error) {
	if !options.Headless && !HasDisplay() {
		return nil, problem.New("no_display", "There is no screen to show the browser on.", "Add --headless to run without one.")
	}
	profile, err := prepareProfile(options.ProfileDir)
	if err != nil {
		return nil, err
	}
	failed := problem.New("browser_failed", fmt.Sprintf("The browser at %s did not start.", options.Path),
		"Check that it opens by itself, or choose another in Settings.")
	p, transport, err := startProcess(options.Path, arguments(profile, options.Headless))
	if err != nil {
		return nil, failed.Because(err)
	}
	b := newBrowser(transport, p)
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := b.greet(starting); err != nil {
		b.conn.close()
		p.end(time.Second)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if profileInUse(profile) {
			return nil, errProfileInUse
		}
		return nil, failed.Because(fmt.Errorf("%s: %s", p.cmd.ProcessState, p.output.text))
	}
	return b, nil
}

func prepareProfile(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil && profileInUse(dir) {
		return "", errProfileInUse
	}
	// Keeping session cookies also restores tabs, and reloading a run's last page could repeat an order.
	if err == nil {
		err = errors.Join(os.MkdirAll(dir, 0o700), os.RemoveAll(filepath.Join(dir, "Default", "Sessions")))
	}
	if err != nil {
		return "", problem.New("browser_failed", "Errand cannot write its browser profile.", "Check that the data folder can be written to.").Because(err)
	}
	return dir, nil
}

// arguments leaves out chromedp's usual flags on purpose: password-store=basic and use-mock-keychain
// destroy a profile's cookies, and others switch off protections that a person expects.
func arguments(profile string, headless bool) []string {
	args := []string{
		"--user-data-dir=" + profile, "--remote-debugging-pipe", "--no-first-run", "--no-default-browser-check",
		"--restore-last-session", "--hide-crash-restore-bubble", "--window-size=1280,900",
	}
	if headless {
		args = append(args, "--headless")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chrome refuses to run as root without it.
	}
	return append(args, "about:blank")
}

func startProcess(path string, args []string) (*process, chromedp.Transport, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, theirIn.Close(), ourOut.Close())
	}
	transport := chromedp.NewPipeConn(ourIn, ourOut)
	p := &process{cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Env = slices.DeleteFunc(os.Environ(), secretVariable.MatchString)
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	p.cmd.WaitDelay = 200 * time.Millisecond // Chrome's crash reporter keeps the output open.
	handOver(p.cmd, theirIn, theirOut)
	if err := errors.Join(p.cmd.Start(), theirIn.Close(), theirOut.Close()); err != nil {
		return nil, nil, errors.Join(err, transport.Close())
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended.
		close(p.exited)
	}()
	return p, transport, nil
}

// end waits for the process to exit, and kills it when it has not within patience.
func (p *process) end(patience time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(patience):
		kill(p.cmd.Process)
		<-p.exited
	}
}

// tail keeps the end of what Chrome prints. It is read only after the process has exited.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-2000):]
	return len(data), nil
}
