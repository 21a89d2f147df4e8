package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// The names of the actions.
const (
	Navigate       = "navigate"
	GoBack         = "go_back"
	Reload         = "reload"
	Wait           = "wait"
	Click          = "click"
	Input          = "input"
	SelectDropdown = "select_dropdown"
	SetChecked     = "set_checked"
	SendKeys       = "send_keys"
	Scroll         = "scroll"
	Hover          = "hover"
	Drag           = "drag"
	UploadFile     = "upload_file"
	SwitchTab      = "switch"
	CloseTab       = "close"
	AskUser        = "ask_user"
	Done           = "done"

	Search          = "search"
	Extract         = "extract"
	SearchPage      = "search_page"
	FindElements    = "find_elements"
	FindText        = "find_text"
	DropdownOptions = "dropdown_options"
	Screenshot      = "screenshot"
	SaveAsPDF       = "save_as_pdf"
	Evaluate        = "evaluate"
	WriteFile       = "write_file"
	ReplaceFile     = "replace_file"
	ReadFile        = "read_file"
	ReadLongContent = "read_long_content"
)

// Part names a stretch of an automation that replay may pass over.
type Part string

const (
	// PartCookies answers a cookie notice, which may not be there next time.
	PartCookies Part = "cookies"
	// PartNotice closes a dialog that only informs or advertises, which may not be there next time.
	PartNotice Part = "notice"
	// PartSignIn signs in, which a browser that is already signed in does not need.
	PartSignIn Part = "sign_in"
	// PartCaptcha passed a test that only a person may pass. It is never replayed: the person is called instead.
	PartCaptcha Part = "captcha"
	// PartPaging turns pages or months towards the next step's target, which may need more turns or none next time.
	PartPaging Part = "paging"
)

// Step is one action, the element it acts on and what happened next. The agent, the recorder and files
// all give the same Steps. Every text in a Step is a template: see Expand.
type Step struct {
	Action string
	Params map[string]any
	Target *Target
	// To is where a drag ends.
	To *Target
	// Effects is nil when nobody has seen the step run; it then waits for whatever it causes.
	Effects *Effects
	Part    Part
}

// Text returns a parameter that holds text, or "".
func (s Step) Text(param string) string {
	text, _ := s.Params[param].(string)
	return text
}

// MarshalJSON writes the step as {"action": {parameters, "target": …, "effects": …}}.
func (s Step) MarshalJSON() ([]byte, error) {
	body := map[string]any{}
	maps.Copy(body, s.Params)
	if s.Target != nil {
		body["target"] = s.Target
	}
	if s.To != nil {
		body["to"] = s.To
	}
	if s.Effects != nil {
		body["effects"] = s.Effects
	}
	if s.Part != "" {
		body["part"] = s.Part
	}
	return json.Marshal(map[string]any{s.Action: body})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Step) UnmarshalJSON(data []byte) error {
	var wrapper map[string]map[string]json.RawMessage
	if json.Unmarshal(data, &wrapper) != nil || len(wrapper) != 1 {
		return errors.New(`there must be exactly one action, written like {"navigate": {"url": "…"}}`)
	}
	*s = Step{Params: map[string]any{}}
	shared := map[string]any{"target": &s.Target, "to": &s.To, "effects": &s.Effects, "part": &s.Part}
	for action, body := range wrapper {
		s.Action = action
		for key, raw := range body {
			var param any
			into, isShared := shared[key]
			if !isShared {
				into = &param
			}
			if err := decodeStrictly(raw, into); err != nil {
				return fmt.Errorf("under %q, %w", key, err)
			}
			if param != nil {
				s.Params[key] = param
			}
		}
	}
	if !slices.Contains([]Part{"", PartCookies, PartNotice, PartSignIn, PartCaptcha, PartPaging}, s.Part) {
		return fmt.Errorf("%q is not a known part", s.Part)
	}
	return nil
}

// MapText returns a deep copy of the step with change applied to every text that came from a page or a person.
func (s Step) MapText(change func(string) string) Step {
	params := make(map[string]any, len(s.Params))
	for key, value := range s.Params {
		params[key] = mapValue(value, change)
	}
	s.Params = params
	s.Target = s.Target.MapText(change)
	s.To = s.To.MapText(change)
	s.Effects = s.Effects.MapText(change)
	return s
}

func mapValue(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []string:
		return mapAll(v, change)
	case []any:
		return mapAll(v, func(item any) any { return mapValue(item, change) })
	}
	return value
}

func mapAll[T any](items []T, change func(T) T) []T {
	if items == nil {
		return nil
	}
	changed := make([]T, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
