package script_test

import (
	"encoding/json"
	"strings"
	"testing"

	"errand/core/script"
)

func TestOlderNamesAreRead(t *testing.T) {
	for old, want := range map[string]string{
		`{"search_google": {"query": "a"}}`:                                     `{"search":{"engine":"google","query":"a"}}`,
		`{"search": {"query": "a", "search_engine": "bing"}}`:                   `{"search":{"engine":"bing","query":"a"}}`,
		`{"open_tab": {"url": "a"}}`:                                            `{"navigate":{"new_tab":true,"url":"a"}}`,
		`{"click_element": {"index": 2, "xpath": "a", "ctrl": false}}`:          `{"click":{"index":2}}`,
		`{"click_element_by_index": {"while_holding_ctrl": true}}`:              `{"click":{"modifiers":["Control"]}}`,
		`{"input_text": {"text": "a", "clear_existing": false}}`:                `{"input":{"clear":false,"text":"a"}}`,
		`{"switch_tab": {"page_id": 0}}`:                                        `{"switch":{"tab_id":"1"}}`,
		`{"scroll_up": {"amount": 300}}`:                                        `{"scroll":{"down":false,"pixels":300}}`,
		`{"scroll": {"num_pages": 2, "frame_element_index": 0}}`:                `{"scroll":{"pages":2}}`,
		`{"extract_content": {"goal": "a", "should_strip_link_urls": true}}`:    `{"extract":{"extract_links":false,"query":"a"}}`,
		`{"read_long_content": {"goal": "a"}}`:                                  `{"read_long_content":{"goal":"a"}}`,
		`{"close_tab": {"page_id": -1}}`:                                        `must be a tab's position`,
		`{"input_text": {"text": "a", "clear_existing": false, "clear": true}}`: `mean the same`,
		`{"get_ax_tree": {}}`:                                                   `"get_ax_tree" has been retired`,
	} {
		a, err := script.Read(strings.NewReader("[" + old + "]"))
		var got []byte
		if err != nil {
			got = []byte(err.Error())
		} else {
			got, _ = json.Marshal(a.Steps[0])
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s gave %s, want %s", old, got, want)
		}
	}
}
