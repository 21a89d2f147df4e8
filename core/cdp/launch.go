package cdp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"errand/core/problem"
)

const (
	startPage  = "about:blank"
	startLimit = 45 * time.Second
	// exitLimit is how long Chrome gets to write its cookies before it is killed.
	exitLimit = 15 * time.Second
)

// CodeProfileInUse is the Problem of a profile that another browser has open.
const CodeProfileInUse = "profile_in_use"

// ErrProfileInUse says that another browser has the profile open.
var ErrProfileInUse = problem.New(CodeProfileInUse, "That browser profile is already open: in a sign-in window, or in another Errand window or command.",
	"Close that browser window or let the other run finish, then try again.")

// secretVariable matches what Errand reads from its environment and the browser has no use for.
var secretVariable = regexp.MustCompile(`(?i)^(ERRAND_(SECRET_.*|VAULT_.*|TOKEN)|(OPENAI|ANTHROPIC|GEMINI|OLLAMA)_API_KEY)=`)

// LaunchOptions say which browser to start, and on which profile.
type LaunchOptions struct {
	Path       string
	ProfileDir string
	// Borrowed says that ProfileDir is a folder of the person's, in which Errand removes nothing.
	Borrowed bool
	// Lasting says that it is one of Errand's, whose sign-ins are to be kept.
	Lasting  bool
	Headless bool
}

// process is a browser that Errand started.
type process struct {
	cmd    *exec.Cmd
	output tail
	exited chan struct{}
}

// Launch starts a browser and controls it through a private pipe. ctx bounds only the start.
func Launch(ctx context.Context, options LaunchOptions) (*Browser, error) {
	args, err := options.prepare(ctx)
	if err != nil {
		return nil, err
	}
	p, transport, err := startProcess(options.Path, append(args, "--remote-debugging-pipe", startPage))
	if err != nil {
		return nil, options.failure(err)
	}
	b := newBrowser(transport, p)
	b.launched = options
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := b.greet(starting); err != nil {
		b.conn.close()
		p.end(time.Second)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case ProfileInUse(options.ProfileDir):
			return nil, ErrProfileInUse
		case bytes.Contains(p.output.text, []byte("disallowed by the system admin")):
			return nil, errForbidden
		}
		return nil, options.failure(fmt.Errorf("%s: %s", p.cmd.ProcessState, p.output.text))
	}
	if !options.Headless && options.losesSessions() {
		b.keepSessions(ctx)
	}
	return b, nil
}

func (o LaunchOptions) failure(cause error) error {
	return problem.New("browser_failed", fmt.Sprintf("The browser at %s did not start.", o.Path),
		"Check that it opens by itself, or choose another in Settings.").Because(cause)
}

// prepare readies the profile and returns the browser's arguments. It leaves out chromedp's usual flags on
// purpose: password-store=basic and use-mock-keychain destroy a profile's cookies, and others switch off
// protections that a person expects.
func (o LaunchOptions) prepare(ctx context.Context) ([]string, error) {
	if !o.Headless && !HasDisplay() {
		return nil, problem.New("no_display", "There is no screen to show the browser on.", "Add --headless to run without one.")
	}
	dir, err := filepath.Abs(o.ProfileDir)
	if err == nil && ProfileInUse(dir) {
		return nil, ErrProfileInUse
	}
	args := []string{"--user-data-dir=" + dir, "--no-first-run", "--no-default-browser-check", "--restore-last-session", "--hide-crash-restore-bubble"}
	if o.Borrowed {
		if err := CheckFolder(dir); err != nil {
			return nil, err
		}
		if err := o.checkMaker(ctx); err != nil {
			return nil, err
		}
	} else if err == nil {
		err = errors.Join(makeProfile(dir), removeTraces(dir))
		args = append(args, "--profile-directory=Default", "--window-size=1280,900")
	}
	if err != nil {
		return nil, problem.New("browser_failed", "Errand cannot write its browser profile.", "Check that the data folder can be written to.").Because(err)
	}
	if o.Headless {
		args = append(args, "--headless")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chrome refuses to run as root without it.
	}
	return args, nil
}

// closeStartTab keeps a blank tab from being added to the person's restored ones at every start.
func (b *Browser) closeStartTab() {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	pages, _ := b.targets(ctx, "page") // A browser that does not answer is closed all the same.
	if i := slices.IndexFunc(pages, func(p *target.Info) bool { return p.URL == startPage }); i >= 0 && len(pages) > 1 {
		_ = send(b.session, target.CloseTarget, target.CloseTargetParams{TargetID: pages[i].TargetID}).wait(ctx)
	}
}

func environment() []string { return slices.DeleteFunc(os.Environ(), secretVariable.MatchString) }

func newProcess(path string, args []string) *process {
	p := &process{cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Env = environment()
	setApart(p.cmd)
	return p
}

func (p *process) start() error {
	if err := p.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = p.cmd.Wait() // ProcessState says how it ended.
		close(p.exited)
	}()
	return nil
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
	p := newProcess(path, args)
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	p.cmd.WaitDelay = 200 * time.Millisecond // Chrome's crash reporter keeps the output open.
	handOver(p.cmd, theirIn, theirOut)
	if err := errors.Join(p.start(), theirIn.Close(), theirOut.Close()); err != nil {
		return nil, nil, errors.Join(err, transport.Close())
	}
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
