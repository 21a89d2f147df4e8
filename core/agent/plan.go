package agent

import (
	"fmt"
	"strings"
)

// The statuses of a PlanItem.
const (
	PlanPending = "pending"
	PlanCurrent = "current"
	PlanDone    = "done"
	PlanSkipped = "skipped"
)

const (
	maxPlanItems = 20
	maxItemChars = 160
)

// Plan is the stages that the model means to go through.
type Plan []PlanItem

// PlanItem is one stage.
type PlanItem struct {
	Text   string `json:"text"`
	Status string `json:"status"`
}

func (a *Agent) plans() bool { return a.options.EnablePlanning && !a.options.FlashMode }

// follow applies a reply: a new plan replaces the old, and the items before the current one are done.
func (p *Plan) follow(output Output) {
	current := output.CurrentPlanItem
	if len(output.PlanUpdate) > 0 {
		*p = nil
		for _, text := range output.PlanUpdate[:min(len(output.PlanUpdate), maxPlanItems)] {
			*p = append(*p, PlanItem{Text: text})
		}
		if current == nil {
			current = new(0)
		}
	}
	for i := 0; current != nil && i < len(*p); i++ {
		switch at := min(max(*current, 0), len(*p)-1); {
		case i < at:
			(*p)[i].Status = PlanDone
		case i == at:
			(*p)[i].Status = PlanCurrent
		default:
			(*p)[i].Status = PlanPending
		}
	}
}

// finish marks what the model never reached.
func (p Plan) finish(success bool) {
	for i, item := range p {
		if item.Status == PlanCurrent && success {
			p[i].Status = PlanDone
		} else if item.Status != PlanDone {
			p[i].Status = PlanSkipped
		}
	}
}

func (p Plan) render(mask func(string) string) string {
	var text strings.Builder
	for i, item := range p {
		fmt.Fprintf(&text, "Plan %d (%s): %s\n", i, item.Status, quote(mask(item.Text), maxItemChars))
	}
	return text.String()
}

func (a *Agent) planAdvice() string {
	o, s := a.options, a.state
	switch {
	case !a.plans():
	case len(s.Plan) > 0 && o.ReplanOnStall > 0 && s.Failures >= o.ReplanOnStall:
		return "The plan is not working. Revise it with plan_update."
	case len(s.Plan) == 0 && o.ExplorationLimit > 0 && s.Steps-s.TaskBegan >= o.ExplorationLimit:
		return "You have no plan yet. Give one with plan_update, or finish."
	}
	return ""
}
