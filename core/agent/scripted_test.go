package agent

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"errand/core/llm"
	mt "errand/internal/modeltest"
)

// scripted is a model without a server, for tests of what the agent asks. Unless told otherwise it finishes at once.
type scripted struct {
	info    llm.Info
	replies []any // mt.Reply, func(mt.Prompt) mt.Reply or error; the last is repeated
	// other answers what is not a step: the judge's, the reader's and compaction's questions.
	other         func(llm.Request) string
	steps, asides []llm.Request
}

func says(replies ...any) *scripted { return &scripted{info: llm.Info{Vision: true}, replies: replies} }

func (m *scripted) Describe(context.Context) (llm.Info, error) {
	m.info.Window = cmp.Or(m.info.Window, 128_000)
	return m.info, nil
}

func (m *scripted) Ask(_ context.Context, r llm.Request) (llm.Reply, error) {
	reply, used := mt.Done("Fine."), llm.Usage{Input: 1000, Output: 100}
	if r.Schema.Properties["action"] == nil {
		m.asides, reply = append(m.asides, r), mt.Verdict(true, "It is.")
		if m.other != nil {
			reply.Text = m.other(r)
		}
		return llm.Reply{JSON: []byte(reply.Text), Usage: used}, nil
	}
	m.steps = append(m.steps, r)
	if len(m.replies) > 0 {
		switch next := m.replies[min(len(m.steps), len(m.replies))-1].(type) {
		case error:
			return llm.Reply{}, next
		case mt.Reply:
			reply = next
		case func(mt.Prompt) mt.Reply:
			reply = next(mt.Prompt{Call: len(m.steps) - 1, User: r.User})
		}
	}
	return llm.Reply{JSON: []byte(reply.Text), Usage: used}, nil
}

func (m *scripted) last() llm.Request { return m.steps[len(m.steps)-1] }

func times(n int, reply any, then ...any) (replies []any) {
	for range n {
		replies = append(replies, reply)
	}
	return append(replies, then...)
}

// agent returns one for the usual task, with options written as NAME=VALUE.
func (s *shop) agent(t *testing.T, model llm.Model, options ...string) *Agent {
	t.Helper()
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		if err := s.options.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	s.options.Workspace = cmp.Or(s.options.Workspace, t.TempDir())
	a, err := New(s.env, model, "Order a gear for Ada at "+s.url, s.options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func mustRun(t *testing.T, a *Agent) Result {
	t.Helper()
	result, err := a.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
