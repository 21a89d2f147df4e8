package script

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// This file reads the names that earlier releases of browser-use gave to actions and parameters.

// successor is the action that took another's place, and the parameters that the old name implied.
type successor struct {
	name    string
	implied map[string]any
}

func successorOf(action string) successor {
	switch action {
	case "search_google":
		return successor{Search, map[string]any{"engine": "google"}}
	case "open_tab":
		return successor{Navigate, map[string]any{"new_tab": true}}
	case "scroll_down", "scroll_up":
		return successor{Scroll, map[string]any{"down": action == "scroll_down"}}
	case "append_file":
		return successor{WriteFile, map[string]any{"append": true}}
	}
	if name, renamed := olderActions[action]; renamed {
		action = name
	}
	return successor{name: action}
}

var olderActions = map[string]string{
	"go_to_url": Navigate, "click_element": Click, "click_element_by_index": Click, "input_text": Input,
	"upload_file_to_element": UploadFile, "switch_tab": SwitchTab, "close_tab": CloseTab, "extract_content": Extract,
	"extract_structured_data": Extract, "scroll_to_text": FindText, "save_pdf": SaveAsPDF, "get_dropdown_options": DropdownOptions,
	"select_dropdown_option": SelectDropdown, "replace_file_str": ReplaceFile,
}

// olderParams are by action. One with no new name says nothing that is still needed.
var olderParams = map[string]map[string]string{
	Search:  {"search_engine": "engine"},
	Click:   {"xpath": ""},
	Input:   {"clear_existing": "clear", "xpath": ""},
	Extract: {"goal": "query"},
	Scroll:  {"num_pages": "pages", "frame_element_index": "index", "amount": "pixels"},
}

var retired = []string{
	"drag_drop", "get_ax_tree", "get_sheet_contents", "read_sheet_contents", "read_cell_contents", "get_range_contents",
	"update_cell_contents", "update_range_contents", "clear_cell_contents", "clear_selected_range", "select_cell_or_range",
	"input_selected_cell_text", "fallback_input_into_single_selected_cell",
}

// Current returns a step under today's names. It refuses an action that has no successor.
func Current(step Step) (Step, error) {
	if slices.Contains(retired, step.Action) {
		return step, fmt.Errorf("the action %q has been retired, and has no successor", step.Action)
	}
	next := successorOf(step.Action)
	params := map[string]any{}
	maps.Copy(params, next.implied)
	set := map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(step.Params)) {
		name, value, err := currentParam(next.name, old, step.Params[old])
		if err != nil {
			return step, err
		}
		if name != "" && set[name] != "" {
			return step, fmt.Errorf("%q and %q mean the same, so only one may be given", set[name], old)
		}
		if name != "" {
			params[name], set[name] = value, old
		}
	}
	step.Action, step.Params = next.name, params
	return step, nil
}

// currentParam returns no name for a parameter that can be left out.
func currentParam(action, name string, value any) (string, any, error) {
	if now, renamed := olderParams[action][name]; renamed {
		name = now
	}
	on, isSwitch := value.(bool)
	switch {
	case action == Scroll && name == "index" && value == 0.0: // It stood for the whole page.
		return "", nil, nil
	case action == Click && isSwitch && (name == "ctrl" || name == "while_holding_ctrl"):
		if !on {
			return "", nil, nil
		}
		return "modifiers", []any{"Control"}, nil
	case action == Extract && isSwitch && name == "should_strip_link_urls":
		return "extract_links", !on, nil
	case (action == SwitchTab || action == CloseTab) && name == "page_id":
		position, _ := value.(float64)
		if value != any(float64(int(position))) || position < 0 {
			return "", nil, fmt.Errorf(`"page_id" must be a tab's position, counted from 0, and not %v`, value)
		}
		return "tab_id", strconv.Itoa(int(position) + 1), nil
	}
	return name, value, nil
}
