// Command eval scores a model on MiniWoB++, by the pages' own reward. docs/evaluation.md describes it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"errand/core/cdp"
	"errand/core/llm"
	"errand/internal/chrometest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out, progress io.Writer) error {
	var b bench
	flags := flag.NewFlagSet("eval", flag.ContinueOnError)
	flags.SetOutput(progress)
	spec := flags.String("model", "", "the model, as PROVIDER:NAME")
	list := flags.String("tasks", "*", "names or patterns of tasks, with commas between")
	episodes := flags.Int("episodes", 3, "episodes of each task")
	seed := flags.Int("seed", 1, "the seed of each task's first episode")
	flags.IntVar(&b.steps, "steps", 10, "the most replies that the model gets in an episode")
	flags.StringVar((*string)(&b.pages), "pages", "", "the html folder of the miniwob package")
	flags.Func("option", "an option of the agent, as NAME=VALUE", func(option string) error {
		name, value, _ := strings.Cut(option, "=")
		b.options = append(b.options, [2]string{name, value})
		return nil
	})
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *spec == "" || *episodes < 1 || b.steps < 1 || flags.NArg() > 0 {
		return errors.New("usage: make eval MODEL=PROVIDER:NAME [TASKS=click-*,enter-text] [EPISODES=3] [STEPS=10]; the numbers are at least 1")
	}
	tasks, err := b.pages.tasks(*list)
	if err != nil {
		return err
	}
	if _, err := b.agentOptions(); err != nil {
		return err
	}
	model, err := connect(ctx, *spec)
	if err != nil {
		return err
	}
	closeBrowser, err := b.launch(ctx)
	if err != nil {
		return err
	}
	defer closeBrowser()
	rows, err := b.playAll(ctx, model, tasks, *seed, *episodes, progress)
	if err != nil {
		err = fmt.Errorf("stopped early, so the table holds only the episodes that ended: %w", err)
	}
	return errors.Join(err, writeTable(out, rows))
}

func connect(ctx context.Context, spec string) (llm.Model, error) {
	config, err := llm.ParseModel(spec)
	if err != nil {
		return nil, err
	}
	if err := llm.Check(ctx, config); err != nil {
		return nil, err
	}
	return llm.New(config)
}

// launch starts a browser with no sign-ins that reaches nothing but this computer.
func (b *bench) launch(ctx context.Context) (stop func(), err error) {
	dir, err := os.MkdirTemp("", "errand-eval-")
	if err != nil {
		return nil, err
	}
	path, err := chrometest.Wrapper(dir)
	if err == nil {
		b.browser, err = cdp.Launch(ctx, cdp.LaunchOptions{Path: path, ProfileDir: filepath.Join(dir, "profile"), Headless: true})
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	b.downloads = filepath.Join(dir, "downloads")
	return func() {
		_ = b.browser.Close()
		_ = os.RemoveAll(dir)
	}, nil
}

// playAll goes round the tasks once for each seed, so that a run that is stopped has sampled them evenly.
// It returns a row for each task, then the total.
func (b *bench) playAll(ctx context.Context, model llm.Model, tasks []string, firstSeed, episodes int, progress io.Writer) ([]score, error) {
	rows := make([]score, len(tasks)+1)
	total := &rows[len(tasks)]
	total.name = "Total"
	for seed := firstSeed; seed < firstSeed+episodes; seed++ {
		for i, task := range tasks {
			o, err := b.play(ctx, model, task, seed)
			if err != nil {
				return rows, err
			}
			rows[i].name = task
			rows[i].add(o)
			total.add(o)
			_, _ = fmt.Fprintf(progress, "%s, seed %d: reward %.2f at step %d (%s)\n", task, seed, o.reward, o.replies, o.ending)
		}
	}
	return rows, nil
}
