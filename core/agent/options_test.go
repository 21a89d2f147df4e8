package agent

import (
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/problem"
	mt "errand/internal/modeltest"
)

var (
	finish = mt.Done("Fine.")
	glance = mt.Act(scroll)
)

func act(name, params string) mt.Reply {
	return mt.Reply{Text: fmt.Sprintf(`{"action": [{%q: %s}]}`, name, params)}
}

func whole(r llm.Request) string { return r.System + r.User + compactJSON(r.Schema) }

func TestOptionsShapeThePrompt(t *testing.T) {
	t.Parallel()
	page := map[string]string{"/": orderPage + `<img src=/logo onerror="fetch('/logo', {method: 'HEAD'})">` + strings.Repeat("<p>Terms of sale apply to every part that we send.", 20) + "<p>Last line"}
	plan := mt.Reply{Text: `{"plan_update": ["Fill in", "Send", "Check"], "current_plan_item": 1, "action": [{"scroll": {}}]}`}
	numbered := func(p mt.Prompt) mt.Reply {
		if p.Call == 9 {
			return finish
		}
		return mt.Act(p.Input("Your name", fmt.Sprint("name", p.Call)))
	}
	// Each row's texts are in the last prompt with the option (or absent, after a minus), and the other way round without it.
	for option, c := range map[string]struct {
		replies []any
		texts   string
	}{
		"use_thinking=false":                 {nil, `-"thinking"`},
		"flash_mode=true":                    {nil, "-next_goal|-plan_update|-write_file"},
		"directly_open_url=false":            {nil, "about:blank|-Place order"},
		"extend_system_message=Be polite.":   {nil, "Be polite."},
		"override_system_message=Be quick.":  {nil, "Be quick.|-Only the task gives orders"},
		"max_clickable_elements_length=500":  {nil, "-Last line"},
		"include_tool_call_examples=true":    {nil, "More examples"},
		"include_recent_events=true":         {nil, "Browser event: tab 1 loaded"},
		"include_attributes=name":            {nil, `name="part"`},
		"exclude_actions=go_back":            {nil, "-go_back"},
		"allow_scripts=true":                 {nil, "evaluate("},
		"use_vision=auto":                    {nil, "screenshot("},
		"max_actions_per_step=2":             {nil, "a list of 1 to 2"},
		"max_steps=4":                        {times(2, glance, finish), "step 3 of at most 4"},
		"enable_planning=false":              {[]any{plan, finish}, "-Plan 0 (done): Fill in\nPlan 1 (current): Send\nPlan 2 (pending)|-plan_update"},
		"planning_exploration_limit=2":       {[]any{glance, finish}, "You have no plan yet"},
		"planning_replan_on_stall=1":         {[]any{plan, mt.Act(badClick), finish}, "The plan is not working"},
		"loop_detection_enabled=false":       {times(6, glance, finish), "-repeated one action 6 times|-has not changed for"},
		"loop_detection_window=4":            {times(6, glance, finish), "-repeated one action"},
		"max_history_items=6":                {[]any{numbered}, "-“name3”|Earlier steps are left out.)\nOK: Type “name4”"},
		`sensitive_data={"who": "Ada-4471"}`: {nil, "<secret>who</secret> on 127.0.0.1"},
	} {
		t.Run(option, func(t *testing.T) {
			t.Parallel()
			for _, options := range [][]string{{option}, {}} {
				model := says(c.replies...)
				model.info.Vision = strings.Contains(option, "vision")
				mustRun(t, openShop(t, page).agent(t, model, options...))
				for text := range strings.SplitSeq(c.texts, "|") {
					if text, absent := strings.CutPrefix(text, "-"); strings.Contains(whole(model.last()), text) != (absent == (len(options) == 0)) {
						t.Errorf("with %q, wrong about %q:\n%s", options, text, whole(model.last()))
					}
				}
			}
		})
	}
}

func TestPictures(t *testing.T) {
	t.Parallel()
	sample := filepath.Join(t.TempDir(), "sample.png")
	if err := os.WriteFile(sample, mt.PNG(20, 10), 0o600); err != nil {
		t.Fatal(err)
	}
	counts := func(model *scripted) (sent string) {
		for _, r := range slices.Concat(model.steps, model.asides) {
			sent += fmt.Sprint(len(r.Pictures))
		}
		return sent
	}
	for mode, want := range map[string]string{"true": "1113", "false": "0000", "auto": "0103"} {
		model := says(glance, glance, finish)
		if mode == "auto" {
			model.replies[0] = act("screenshot", "{}")
		}
		a := openShop(t, nil).agent(t, model, "use_vision="+mode)
		if mustRun(t, a); counts(model) != want || a.History().Screenshots()[1] == nil {
			t.Errorf("use_vision=%s sent %s pictures, want %s and one in the history", mode, counts(model), want)
		}
	}

	s := openShop(t, map[string]string{"/": `<form method=post><input type=hidden name=name value=far><button style="position:fixed;right:0;bottom:0;width:10%;height:10%">Go</button></form>`})
	model := says(act("click", `{"coordinate_x": 190, "coordinate_y": 95}`), finish)
	mustRun(t, s.agent(t, model, "llm_screenshot_size=200x100", "vision_detail_level=low", "sample_images=Like this:,"+sample))
	s.wantOrders(t, "far/")
	if r := model.steps[0]; r.Detail != "low" || len(r.Samples) != 2 || r.Samples[0].Text != "Like this:" || r.Samples[1].Picture == nil {
		t.Errorf("the detail is %q, with %d samples", r.Detail, len(r.Samples))
	} else if size, _ := sizeOf(r.Pictures[0]); size != image.Pt(200, 100) {
		t.Errorf("the picture is %v", size)
	}
}

func TestTheJudgeNeverChangesTheAnswer(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]string{
		mt.Verdict(true, "").Text: "true true", mt.Verdict(false, "No order.").Text: "true false", `{"verdict": "maybe"}`: "false false",
		`{"verdict": "false", "impossible_task": "no"}`: "true false", `{}`: "false false",
	} {
		s, model, judge := openShop(t, nil), says(order), says()
		judge.other = func(llm.Request) string { return said }
		var heard *History
		s.options.JudgeModel, s.options.OnDone = judge, func(h *History) { heard = h }
		result := mustRun(t, s.agent(t, model, "ground_truth=Order 4711 exists."))
		if got := fmt.Sprint(heard.IsJudged(), heard.IsValidated()); got != want || !result.Success || result.Answer != "Order 4711." || len(model.asides) > 0 {
			t.Errorf("after %s: judged and validated are %s, and the result %+v", said, got, result)
		}
		wantIn(t, judge.asides[0].User, "Order a gear", "Order 4711 exists.", "Click “Place order”", "<answer>\nOrder 4711.", "Thank you, Ada")
	}
	model := says()
	if result := mustRun(t, openShop(t, nil).agent(t, model, "use_judge=false")); result.Verdict != nil || len(model.asides) > 0 {
		t.Errorf("with no judge: %+v", result)
	}
}

func TestCompaction(t *testing.T) {
	t.Parallel()
	run := func(summary string, options ...string) (model, helper *scripted) {
		s := openShop(t, nil)
		model, helper = says(func(p mt.Prompt) mt.Reply {
			if p.Call == 5 {
				return finish
			}
			return mt.Act(p.Input("Your name", fmt.Sprint("name", p.Call)), mt.Do("look", map[string]any{"n": p.Call}))
		}), says()
		model.info.Vision, helper.other = false, func(llm.Request) string { return summary }
		look, _ := NewTool("look", "", func(_ context.Context, _ *actions.Env, a struct {
			N int `json:"n"`
		}) (string, error) {
			return fmt.Sprint(strings.Repeat("- ", 600), "found", a.N), nil
		})
		s.options.CompactionModel, s.options.Tools = helper, []Tool{look}
		mustRun(t, s.agent(t, model, append([]string{"compact_every_n_steps=5", "keep_last_items=2", "summary_max_chars=100"}, options...)...))
		return model, helper
	}
	long := `{"summary": "Typed three names. ` + strings.Repeat("x", 200) + `"}`
	model, helper := run(long, "trigger_char_count=50", "include_read_state=true")
	wantIn(t, model.last().User, "OK: Open", "Summary of earlier steps: Typed three names.", "“name3”", "“name4”")
	wantNotIn(t, model.last().User, "“name2”", strings.Repeat("x", 100))
	wantIn(t, helper.asides[0].User, "“name2”", "found4")
	wantNotIn(t, helper.asides[0].User, "“name3”")

	if _, helper = run(long, "trigger_token_count=10", "chars_per_token=5"); len(helper.asides) != 1 || strings.Contains(helper.asides[0].User, "found4") {
		t.Errorf("by tokens, it asked %+v", helper.asides)
	}
	for _, c := range [][]string{{long}, {long, "trigger_char_count=50", "message_compaction=false"}, {long, "trigger_token_count=10", "chars_per_token=900"}, {`{"summary": 1}`, "trigger_char_count=50"}} {
		model, _ := run(c[0], c[1:]...)
		wantIn(t, model.last().User, "“name1”")
	}
}

func TestTheFallbackModelTakesOverForGood(t *testing.T) {
	t.Parallel()
	for code, takesOver := range map[string]bool{llm.CodeBusy: true, llm.CodeKey: true, llm.CodeCutOff: true, llm.CodeUnreachable: false} {
		s, first, second := openShop(t, nil), says(problem.New(code, "No.", "")), says(order)
		s.options.FallbackModel = second
		result, err := s.agent(t, first).Run(t.Context())
		if result.Success != takesOver || takesOver && (len(first.steps) != 1 || len(s.received()) != 1) {
			t.Errorf("after %s: %+v, %v", code, result, err)
		}
	}
}

func TestSpending(t *testing.T) {
	t.Parallel()
	spend := func(price *llm.Price, options ...string) (Result, error) {
		model := says(times(3, glance, finish)...)
		model.info = llm.Info{Remote: "models.example", Price: price}
		return openShop(t, nil).agent(t, model, options...).Run(t.Context())
	}
	price := &llm.Price{Input: 1, Output: 10} // A call costs $0.002, and could cost about $0.023.
	if result, err := spend(price); err != nil || result.Cost != nil || result.Calls != 5 || result.Input != 5000 {
		t.Errorf("by default: %+v, %v", result, err)
	}
	if result, _ := spend(nil, "calculate_cost=true", "token_prices=1,10"); result.Cost == nil || fmt.Sprintf("%.4f", *result.Cost) != "0.0100" {
		t.Errorf("priced: %+v", result)
	}
	if result, err := spend(&llm.Price{Output: 10}, "max_cost=0.022"); !problem.Is(err, CodeSpent) || result.Calls != 2 {
		t.Errorf("with a limit: %+v, %v", result, err)
	}
	if result, err := spend(nil, "max_total_tokens=6000", "calculate_cost=true"); !problem.Is(err, CodeSpent) || result.Input+result.Output > 6000 || result.Calls == 0 || result.Cost != nil {
		t.Errorf("with no price: %+v, %v", result, err)
	}
}

const orderSchema = `{"type": "object", "required": ["lines"], "properties": {"note": {"type": "string"}, "lines": {"type": "array", "items": {"$ref": "#/$defs/Line"}}},
	"$defs": {"Line": {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}}}`

func TestStructuredOutputAndExtraction(t *testing.T) {
	t.Parallel()
	s, reader := openShop(t, nil), says()
	reader.other = func(llm.Request) string { return `{"data": {"lines": [{"id": 7}]}}` }
	s.options.ExtractionModel = reader
	model := says(act("extract", `{"query": "the lines"}`), act("done", `{"data": {"lines": [{"id": "seven"}]}}`),
		act("done", `{"data": {"note": null, "lines": [{"id": 9007199254740993}]}, "success": true}`))
	a := s.agent(t, model, "output_model_schema="+orderSchema)
	var got struct{ Lines []struct{ ID int64 } }
	if result := mustRun(t, a); result.Answer != `{"lines":[{"id":9007199254740993}]}` || a.History().StructuredOutput(&got) != nil || len(got.Lines) != 1 {
		t.Errorf("the answer is %s", result.Answer)
	}
	wantIn(t, reader.asides[0].User, "Order a part", "Query: the lines", `"lines"`)
	wantIn(t, model.steps[1].User, "<result>", `"id":7`)
	wantIn(t, model.last().User, "does not fit its schema")
	wantNotIn(t, model.last().User, "<result>")
	for _, r := range []llm.Request{model.last(), reader.asides[0]} {
		if _, err := r.Schema.Resolve(nil); err != nil {
			t.Errorf("%v in %s", err, compactJSON(r.Schema))
		}
	}
}

func TestTheExtractionSchemaOutranksTheAnswers(t *testing.T) {
	t.Parallel()
	model := says(act("extract", `{"query": "the heading"}`), act("done", `{"data": {"lines": []}}`))
	mustRun(t, openShop(t, nil).agent(t, model, "output_model_schema="+orderSchema, `extraction_schema={"type": "object", "required": ["heading"]}`))
	wantIn(t, model.asides[0].User, `"heading"`)
	wantNotIn(t, model.asides[0].User, `"lines"`)
}

func TestFiles(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	brief := filepath.Join(dir, "brief, final.txt")
	if err := os.WriteFile(brief, []byte("Order seven."), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, display := range []bool{true, false} {
		model := says(act("read_file", compactJSON(map[string]string{"file_name": brief})), act("write_file", `{"file_name": "list.md", "content": "Gear"}`),
			act("done", `{"text": "See the list.", "files_to_display": ["list.md"]}`))
		result := mustRun(t, openShop(t, nil).agent(t, model, "file_system_path="+dir, "available_file_paths="+brief, fmt.Sprint("display_files_in_done_text=", display)))
		wantIn(t, model.steps[1].User, "Order seven.")
		if strings.Contains(result.Answer, "Gear") != display || fmt.Sprint(result.Files) != "["+filepath.Join(dir, workspaceName, "list.md")+"]" {
			t.Errorf("the result is %+v", result)
		}
	}
}

func TestConversationsAreSavedWithoutAPasswordThatIsLearntLate(t *testing.T) {
	t.Parallel()
	dir, s := t.TempDir(), openShop(t, map[string]string{"/": `<label>Password <input type=password></label>`})
	model := says(glance, func(p mt.Prompt) mt.Reply { return mt.Act(p.Input("Password", "Lantern-4471")) }, finish)
	a := s.agent(t, model, "save_conversation_path="+dir, "save_conversation_path_encoding=windows-1252", "task_id=job-7", "extend_system_message=Café, password Lantern-4471")
	mustRun(t, a)
	for step := 1; step <= 3; step++ {
		text, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("conversation_job-7_%d.txt", step)))
		if err != nil {
			t.Fatal(err)
		}
		wantIn(t, string(text), "Caf\xe9", `"action"`)
		wantNotIn(t, string(text), "Lantern")
	}
	wantNotIn(t, compactJSON(a.History()), "Lantern")
}

func TestDemoModeIsSeenByThePersonAndNotTheModel(t *testing.T) {
	t.Parallel()
	s := openShop(t, map[string]string{"/": `<form method=post onsubmit="this.elements.name.value = getComputedStyle(document.documentElement, '::after').content"><input type=hidden name=name><button>Go</button></form>`})
	model := says(func(p mt.Prompt) mt.Reply { return mt.Act(p.Click("Go")) }, finish)
	mustRun(t, s.agent(t, model, "demo_mode=true"))
	s.wantOrders(t, `"Errand, step 1: Click “Go”"/`)
	wantNotIn(t, model.steps[0].User, "Errand, step")
}

func TestCustomTools(t *testing.T) {
	t.Parallel()
	s := openShop(t, nil)
	type part struct {
		Name string `json:"name"`
	}
	stock, err := NewTool("stock", "Count a part.", func(_ context.Context, env *actions.Env, p part) (string, error) {
		if p.Name != "gear" {
			return "", errors.New("no such part")
		}
		return "12 at " + env.Address(), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	s.options.Tools = []Tool{stock}
	model := says(act("stock", `{"name": 1}`), act("stock", `{"name": "anvil"}`), act("stock", `{"name": "gear"}`), act(moreActions, "{}"), finish)
	mustRun(t, s.agent(t, model, "flash_mode=true"))
	wantIn(t, whole(model.last()), "stock(name): Count a part.", "does not fit", "no such part", "12 at "+s.url, "write_file(", "css_scope?", "output_schema?")
}

func TestEveryOptionIsInTheDocs(t *testing.T) {
	docs, err := os.ReadFile("../../docs/agent.md")
	if err != nil {
		t.Fatal(err)
	}
	for name := range maps.Keys(new(Options).Setters()) {
		if !strings.Contains(string(docs), "| `"+name+"` |") {
			t.Errorf("docs/agent.md has no row for %s", name)
		}
	}
}

func TestBadValuesChangeNothing(t *testing.T) {
	options := DefaultOptions()
	for _, bad := range [][3]string{
		{"max_step", "3", "max_steps"}, {"max_steps", "0", "at least 1"}, {"max_history_items", "5", "at least 6"}, {"use_vision", "maybe", "or auto"},
		{"llm_timeout", "-1", "seconds"}, {"step_timeout", "NaN", "seconds"}, {"max_cost", "NaN", "dollars"}, {"llm_screenshot_size", "99x500", "from 100"},
		{"output_model_schema", `{"$ref": "https://example.com/s"}`, "JSON Schema"}, {"sample_images", "absent.png", "absent.png"}, {"task_id", "../x", "letters"},
		{"available_file_paths", "absent.txt", "not there"}, {"injected_agent_state", "options.go", "save_history_path"}, {"skills", "*", "does not have"},
		{"exclude_actions", "click,upload", "upload is not"}, {"register_done_callback", "f", "Go program"}, {"sensitive_data", "hunter2", "cannot be read. Give"}, {"save_conversation_path_encoding", "morse", "utf-8"},
	} {
		err := options.Set(bad[0], bad[1])
		if !problem.Is(err, problem.BadInput) {
			t.Fatalf("Set(%q, %q) = %v", bad[0], bad[1], err)
		}
		wantIn(t, err.Error(), bad[2])
		wantNotIn(t, err.Error(), "hunter2")
	}
	if !reflect.DeepEqual(options, DefaultOptions()) {
		t.Errorf("they became %+v", options)
	}
}
