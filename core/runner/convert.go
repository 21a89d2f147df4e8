package runner

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"errand/core/problem"
	"errand/storage"
)

// ProblemOf returns an error as people are shown it, or nil for nil.
func ProblemOf(err error) *Problem {
	if err == nil {
		return nil
	}
	p := problem.From(err)
	view := &Problem{Code: p.Code, What: p.What, Next: p.Next}
	if p.Err != nil {
		view.Details = p.Err.Error()
	}
	return view
}

func (p *Problem) masked(mask func(string) string) *Problem {
	if p == nil {
		return nil
	}
	return &Problem{Code: p.Code, What: mask(p.What), Next: mask(p.Next), Details: mask(p.Details)}
}

// masked returns a deep copy with mask applied to every text that came from a person, a page or a model.
func (r Run) masked(mask func(string) string) Run {
	r.Title, r.Answer, r.Problem = mask(r.Title), mask(r.Answer), r.Problem.masked(mask)
	if q := r.Question; q != nil {
		r.Question = new(*q)
		r.Question.Text, r.Question.Site, r.Question.Address = mask(q.Text), mask(q.Site), mask(q.Address)
		r.Question.Element, r.Question.Details = mask(q.Element), each(q.Details, mask)
	}
	r.Work.Confirmation, r.Work.Files = mask(r.Work.Confirmation), each(r.Work.Files, strings.Clone)
	r.Work.Plan = each(r.Work.Plan, func(item PlanItem) PlanItem { return PlanItem{mask(item.Text), item.Status} })
	r.Unlisted = each(r.Unlisted, mask)
	r.Passwords = each(r.Passwords, func(p TypedPassword) TypedPassword { return TypedPassword{p.Name, mask(p.Label), p.Site} })
	r.Downloads = each(r.Downloads, func(path string) string {
		folder, name := filepath.Split(path)
		return folder + mask(name)
	})
	r.Steps = each(r.Steps, func(s Step) Step {
		s.Label, s.Note, s.Thought, s.Address = mask(s.Label), mask(s.Note), mask(s.Thought), mask(s.Address)
		s.Problem = s.Problem.masked(mask)
		return s
	})
	r.StepCount = len(r.Steps)
	return r
}

// worthSaving is false for a run that did not work. A recording's steps are good however it ended.
func (r Run) worthSaving() bool {
	return r.Status == StatusDone || r.Status == StatusUnconfirmed || (r.Kind == KindRecording && r.Finished())
}

func (s Step) equal(other Step) bool {
	if s.Problem != nil && other.Problem != nil && *s.Problem == *other.Problem {
		other.Problem = s.Problem
	}
	return s == other
}

func (r Run) row() storage.Run {
	work, _ := json.Marshal(r.Work) // It holds nothing that JSON lacks.
	return storage.Run{
		Work: string(work),
		ID:   r.ID, Kind: r.Kind, Title: r.Title, Status: r.Status, AutomationID: r.AutomationID, Model: r.Model, Browser: r.Browser,
		CreatedAt: r.CreatedAt, StartedAt: r.StartedAt, EndedAt: r.EndedAt, ElapsedMS: r.ElapsedMS,
		Answer: r.Answer, Problem: (*storage.Problem)(r.Problem), Downloads: r.Downloads, StepCount: r.StepCount,
	}
}

func runOf(row storage.Run) Run {
	run := Run{
		ID: row.ID, Kind: row.Kind, Title: row.Title, Status: row.Status, AutomationID: row.AutomationID, Model: row.Model, Browser: row.Browser,
		CreatedAt: row.CreatedAt, StartedAt: row.StartedAt, EndedAt: row.EndedAt, ElapsedMS: row.ElapsedMS,
		Answer: row.Answer, Problem: (*Problem)(row.Problem), Downloads: row.Downloads, StepCount: row.StepCount,
		Picture: row.Picture, Work: Work{Plan: []PlanItem{}, Files: []string{}}, Steps: []Step{}, Unlisted: []string{}, Passwords: []TypedPassword{},
	}
	_ = json.Unmarshal([]byte(row.Work), &run.Work) // It is only ever written from a Work.
	run.CanSave, run.CanFollowUp = row.HasDraft && run.worthSaving(), row.HasState && run.Finished()
	return run
}

func (s Step) row() storage.Step {
	return storage.Step{
		Position: s.Index, Action: s.Action, Label: s.Label, Status: s.Status, Note: s.Note, Thought: s.Thought,
		Address: s.Address, ElapsedMS: s.ElapsedMS, Problem: (*storage.Problem)(s.Problem),
	}
}

func stepOf(row storage.Step) Step {
	return Step{
		Index: row.Position, Action: row.Action, Label: row.Label, Status: row.Status, Note: row.Note, Thought: row.Thought,
		Address: row.Address, ElapsedMS: row.ElapsedMS, Problem: (*Problem)(row.Problem), Picture: row.Picture, HasPageText: row.HasPage,
	}
}

// each never returns nil, which JSON would write as null.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
