package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/script"
)

// This file gives the options their names.

// workspaceName is the folder within file_system_path that browser-use uses, so that its files carry over.
const workspaceName = "browseruse_agent_data"

// A Setter stores a written value and returns "", or returns what to write instead.
type Setter func(value string) (advice string)

// Setters returns the options that text can set, by name. A caller may add its own.
func (o *Options) Setters() map[string]Setter {
	c := &o.Compaction
	compaction := map[string]Setter{
		"compact_every_n_steps": number(&c.EverySteps, 1),
		"trigger_char_count":    number(&c.TriggerChars, 1),
		"trigger_token_count":   number(&c.TriggerTokens, 1),
		"chars_per_token":       number(&c.CharsPerToken, 1),
		"summary_max_chars":     number(&c.SummaryMaxChars, 100),
		"keep_last_items":       number(&c.KeepLast, 0),
		"include_read_state":    Flag(&c.IncludeReadState),
	}
	setters := map[string]Setter{
		"task_id":                         o.setTaskID,
		"injected_agent_state":            o.setState,
		"llm_timeout":                     duration(&o.LLMTimeout),
		"step_timeout":                    duration(&o.StepTimeout),
		"max_steps":                       number(&o.MaxSteps, 1),
		"max_actions_per_step":            number(&o.MaxActionsPerStep, 1),
		"max_failures":                    number(&o.MaxFailures, 1),
		"final_response_after_failure":    Flag(&o.FinalResponseAfterFailure),
		"max_cost":                        dollars(&o.MaxCost),
		"max_total_tokens":                number(&o.MaxTokens, 1),
		"token_prices":                    o.setPrice,
		"calculate_cost":                  Flag(&o.CalculateCost),
		"use_vision":                      o.setVision,
		"vision_detail_level":             choice(&o.VisionDetail, "auto", "low", "high"),
		"llm_screenshot_size":             o.setScreenshotSize,
		"sample_images":                   o.setSamples,
		"use_thinking":                    Flag(&o.UseThinking),
		"flash_mode":                      Flag(&o.FlashMode),
		"extend_system_message":           Text(&o.ExtendSystemMessage),
		"override_system_message":         Text(&o.OverrideSystemMessage),
		"include_tool_call_examples":      Flag(&o.IncludeToolCallExamples),
		"include_recent_events":           Flag(&o.IncludeRecentEvents),
		"include_attributes":              List(&o.IncludeAttributes),
		"max_clickable_elements_length":   number(&o.MaxClickableElementsLength, minPageChars),
		"max_history_items":               number(&o.MaxHistoryItems, 6),
		"message_compaction":              Flag(&c.Enabled),
		"enable_planning":                 Flag(&o.EnablePlanning),
		"planning_replan_on_stall":        number(&o.ReplanOnStall, 0),
		"planning_exploration_limit":      number(&o.ExplorationLimit, 0),
		"loop_detection_enabled":          Flag(&o.LoopDetection),
		"loop_detection_window":           number(&o.LoopWindow, 1),
		"use_judge":                       Flag(&o.UseJudge),
		"ground_truth":                    Text(&o.GroundTruth),
		"output_model_schema":             schema(&o.OutputSchema),
		"extraction_schema":               schema(&o.ExtractionSchema),
		"directly_open_url":               Flag(&o.DirectlyOpenURL),
		"sensitive_data":                  o.setSensitiveData,
		"file_system_path":                o.setWorkspace,
		"available_file_paths":            o.setFiles,
		"display_files_in_done_text":      Flag(&o.DisplayFiles),
		"allow_scripts":                   Flag(&o.AllowScripts),
		"exclude_actions":                 o.setExcluded,
		"save_conversation_path":          Text(&o.SaveConversationPath),
		"save_conversation_path_encoding": o.setEncoding,
		"demo_mode":                       Flag(&o.DemoMode),
	}
	maps.Copy(setters, compaction)
	return setters
}

// Set applies one --option NAME=VALUE. After an error the options are unchanged.
func (o *Options) Set(name, value string) error { return Apply(o.Setters(), name, value) }

// Apply calls the setter of this name.
func Apply(setters map[string]Setter, name, value string) error {
	set, known := setters[name]
	switch {
	case slices.Contains([]string{"skills", "skill_service", "generate_gif"}, name):
		return problem.New(problem.BadInput, fmt.Sprintf("This version of Errand does not have the option %s.", name), "Leave it out.")
	case name == "tools" || strings.HasPrefix(name, "register_"):
		return problem.New(problem.BadInput, fmt.Sprintf("The option %s takes code, so only a Go program can set it.", name), "See docs/agent.md.")
	case name == "initial_actions":
		return problem.New(problem.BadInput, "Initial actions are not an option.", "Give their file with --initial-actions.")
	case !known:
		return problem.New(problem.BadInput, fmt.Sprintf("There is no option called %q.", name),
			"The options are "+strings.Join(slices.Sorted(maps.Keys(setters)), ", ")+".")
	}
	switch advice := set(value); {
	case advice == "":
		return nil
	case name == "sensitive_data":
		return problem.New(problem.BadInput, "The option sensitive_data cannot be read.", advice)
	default:
		return problem.New(problem.BadInput, fmt.Sprintf("The option %s cannot be %.80q.", name, value), advice)
	}
}

func (o *Options) setTaskID(value string) string {
	if !plainName.MatchString(value) {
		return "Use up to 80 letters, digits, hyphens and underscores."
	}
	o.TaskID = value
	return ""
}

func (o *Options) setState(path string) string {
	history, err := LoadHistory(path)
	if err != nil || history.State == nil {
		return "Give the number of a run, or a file that save_history_path wrote."
	}
	o.State = history.State
	return ""
}

func (o *Options) setVision(value string) string {
	var on bool
	switch {
	case strings.EqualFold(value, string(VisionAuto)):
		o.UseVision = VisionAuto
	case Flag(&on)(value) == "":
		o.UseVision = Vision(fmt.Sprint(on))
	default:
		return "Give true, false or auto."
	}
	return ""
}

func (o *Options) setScreenshotSize(value string) string {
	size := numbersIn(value)
	if len(size) != 2 || slices.Min(size) < 100 || slices.Max(size) > 8000 {
		return "Give a width and a height from 100 to 8000, like 1400x850."
	}
	o.ScreenshotSize = [2]int{int(size[0]), int(size[1])}
	return ""
}

func (o *Options) setPrice(value string) string {
	prices := numbersIn(value)
	if len(prices) != 2 || slices.Min(prices) < 0 {
		return "Give the dollars for a million tokens of input and of output, like 0.5,2."
	}
	o.Price = &llm.Price{Input: prices[0], Cached: prices[0], CacheWritten: prices[0], Output: prices[1]}
	return ""
}

func (o *Options) setSamples(value string) string {
	var entries []string
	if advice := List(&entries)(value); advice != "" {
		return advice
	}
	parts := make([]llm.Part, len(entries))
	for i, entry := range entries {
		if !slices.Contains([]string{".png", ".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(entry))) {
			parts[i].Text = entry
			continue
		}
		data, err := readFile(entry)
		if err == nil {
			_, err = sizeOf(data)
		}
		if err != nil {
			return fmt.Sprintf("%s cannot be read as a picture: %v.", entry, err)
		}
		parts[i].Picture = data
	}
	o.SampleImages = parts
	return ""
}

func (o *Options) setSensitiveData(value string) string {
	const advice = `Give JSON like {"shop.example": {"password": "…"}}, or the path of a file that holds it.`
	var entries map[string]json.RawMessage
	if data, err := inlineOrFile(value); err != nil || json.Unmarshal(data, &entries) != nil {
		return advice
	}
	bySite := map[string]map[string]string{"": {}}
	for key, entry := range entries {
		var text string
		var values map[string]string
		switch {
		case json.Unmarshal(entry, &text) == nil:
			bySite[""][key] = text
		case json.Unmarshal(entry, &values) == nil && key != "":
			bySite[key] = values
		default:
			return advice
		}
	}
	o.SensitiveData = bySite
	return ""
}

func (o *Options) setWorkspace(value string) string {
	if info, err := os.Stat(value); value == "" || err == nil && !info.IsDir() {
		return "Give a folder."
	}
	o.Workspace = filepath.Join(value, workspaceName)
	return ""
}

func (o *Options) setFiles(value string) string {
	paths := []string{value}
	if _, err := os.Stat(value); err != nil { // One path may hold a comma.
		if advice := List(&paths)(value); advice != "" {
			return advice
		}
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return path + " is not there."
		}
	}
	o.AvailableFiles = append(o.AvailableFiles, paths...)
	return ""
}

func (o *Options) setExcluded(value string) string {
	var names []string
	if advice := List(&names)(value); advice != "" {
		return advice
	}
	for i, name := range names {
		step, _ := script.Current(script.Step{Action: name}) // A retired name is refused below.
		if names[i] = step.Action; !actions.Exists(step.Action) || step.Action == script.Done {
			return name + " is not an action that can be left out."
		}
	}
	o.ExcludeActions = names
	return ""
}

func (o *Options) setEncoding(value string) string {
	if _, err := htmlindex.Get(value); err != nil {
		return "Give the name of an encoding, such as utf-8, utf-16le or windows-1252."
	}
	o.SaveConversationEncoding = value
	return ""
}
