// Package cli is Errand's command line. It runs the same core/runner as the window.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/core/llm"
	"errand/core/problem"
	"errand/core/runner"
)

const (
	exitDone    = 0
	exitStopped = 1
	exitUsage   = 2

	// echoTime is how long further signals count as the first. Wrappers pass on the one that they got too.
	echoTime = 2 * time.Second
)

// errReported says that a command failed and has already said why.
var errReported = errors.New("already reported")

// session is one use of the command line.
type session struct {
	stdout, stderr io.Writer
	// terminal is nil when there is nobody to ask.
	terminal *terminal
	// unanswered are the questions that got a no for want of one.
	unanswered []runner.Question

	json   bool
	config runner.Config
	// started is set once cobra has accepted the arguments.
	started bool
}

// Main runs a command and returns its exit code. With no command, it calls openWindow.
func Main(args []string, openWindow func(runner.Config) error) int {
	// On Windows, cobra would answer a double-click with a notice instead of the window.
	cobra.MousetrapHelpText = ""
	s := &session{stdout: os.Stdout, stderr: os.Stderr, terminal: findTerminal()}
	if s.terminal != nil {
		s.stderr = s.terminal
	}
	return s.main(args, openWindow)
}

func (s *session) main(args []string, openWindow func(runner.Config) error) (code int) {
	defer func() {
		if crash := recover(); crash != nil {
			code = s.fail(fmt.Errorf("%v", crash))
		}
	}()
	root := s.rootCommand(openWindow)
	var help strings.Builder
	root.SetOut(&help)
	root.SetErr(s.stderr)
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	command, err := root.ExecuteC()

	if !s.started {
		// Parsing ends at the first mistake, which may come before --json.
		if end := slices.Index(args, "--"); end >= 0 {
			args = args[:end]
		}
		s.json = s.json || slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
		if err != nil {
			err = usageProblem(command, err)
		}
	}
	switch {
	case err != nil:
		return s.fail(err)
	case help.Len() > 0 && s.json:
		s.printJSON(map[string]string{"help": help.String()})
	default:
		fmt.Fprint(s.stdout, help.String())
	}
	return exitDone
}

func (s *session) rootCommand(openWindow func(runner.Config) error) *cobra.Command {
	root := &cobra.Command{
		Use:   "errand",
		Short: "Errand does a task in Chrome once, then repeats it with no model.",
		Long: "Errand does a task in Chrome once, then repeats it with no model.\nWith no command, it opens its window.\n\n" +
			"Exit codes: 0 done, 1 stopped, 2 bad usage or input.",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return refuseEmptyFlags(command) },
		RunE: func(*cobra.Command, []string) error {
			s.started = true
			if s.json {
				return badInput("--json needs a command.", "Run errand --help to see them.")
			}
			return openWindow(s.config)
		},
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&s.json, "json", false, "print one JSON object on stdout")
	flags.StringVar(&s.config.DataDir, "data-dir", "", "keep history, automations and the browser profile in `DIR`")
	flags.StringVar(&s.config.Browser, "browser", "", "use the browser `NAME`: mine (your own Chrome), own (keeps sign-ins) or guest (keeps nothing)")
	flags.StringVar(&s.config.CDPURL, "cdp-url", "", "use the running browser at `URL`, and leave it running")
	flags.BoolVar(&s.config.Headless, "headless", false, "do not show the browser")
	flags.StringArrayVar(&s.config.AllowFiles, "allow-file", nil, "let the run upload the file or folder at `PATH` (repeatable)")
	flags.StringArrayVar(&s.config.AllowSites, "allow-site", nil, "let runs reach only this `SITE`, instead of the saved allow list (repeatable)")
	flags.StringArrayVar(&s.config.BlockSites, "block-site", nil, "keep runs from this `SITE`, besides the saved block list (repeatable)")
	root.AddCommand(s.demoCommand(), s.runCommand(), s.recordCommand(), s.replayCommand(), s.observeCommand(), s.runsCommand(),
		s.secretsCommand(), s.vaultCommand(), s.sitesCommand(), s.modelsCommand(), s.doctorCommand())
	s.addBrowserCommands(root)
	return root
}

func (s *session) addYesFlag(command *cobra.Command) {
	command.Flags().BoolVar(&s.config.ApproveAll, "yes", false, "approve new sites and consequences; the lists of sites and other limits still hold")
}

// refuseEmptyFlags catches a script's unset variable, which would otherwise pick another browser or folder.
func refuseEmptyFlags(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		if flag.Value.String() == "" || (isList && slices.Contains(list.GetSlice(), "")) {
			err = fmt.Errorf("--%s is empty", flag.Name)
		}
	})
	return err
}

// takes accepts exactly the named arguments.
func takes(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing", names[len(args)])
		case len(args) > len(names) && len(names) > 0:
			return fmt.Errorf("the command takes one %s, but got %d (put quotes around one that has spaces)", names[0], len(args))
		case len(args) > len(names):
			return fmt.Errorf("“%s” is not something that %s takes", args[0], command.CommandPath())
		}
		return nil
	}
}

// withRunner gives a command an open Runner, and a context that ends on Ctrl-C.
func (s *session) withRunner(do func(ctx context.Context, r *runner.Runner, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		s.started = true
		ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer restore()
		ctx, interrupt := context.WithCancel(ctx)
		defer interrupt()
		if s.terminal != nil {
			s.terminal.interrupt = interrupt
		}
		// If closing hangs, a later Ctrl-C ends the process.
		defer context.AfterFunc(ctx, func() { time.AfterFunc(echoTime, restore) })()
		// A reader that leaves early, such as head, must not kill a run halfway.
		brokenPipe := make(chan os.Signal, 1)
		signal.Notify(brokenPipe, syscall.SIGPIPE)
		defer signal.Stop(brokenPipe)

		r, err := runner.Open(s.config)
		if err != nil {
			return err
		}
		defer func() { s.warn(runner.ProblemOf(r.Close())) }()
		defer s.guideToAllow(r)()
		err = do(ctx, r, args)
		if errors.Is(err, context.Canceled) {
			return errCancelled
		}
		return err
	}
}

// fail reports an error, and returns its exit code.
func (s *session) fail(err error) int {
	if errors.Is(err, errReported) {
		return exitStopped
	}
	p := runner.ProblemOf(err)
	code, result := exitStopped, newReport(runner.Run{Problem: p})
	if p.Code == problem.BadInput || p.Code == runner.CodeNotFound || p.Code == llm.CodeNoModel {
		code, result.Status = exitUsage, "error"
	}
	s.explain(p)
	if s.json {
		s.printJSON(result)
	}
	return code
}

func usageProblem(command *cobra.Command, err error) error {
	what := strings.TrimRight(strings.Join(strings.Fields(err.Error()), " "), ".")
	return badInput("Errand did not understand the command: "+what+".", "See "+command.CommandPath()+" --help.")
}

func badInput(what, next string) *problem.Problem { return problem.New(problem.BadInput, what, next) }
