package actions

import "testing"

func TestAFieldMayLayTextOutButNotChangeIt(t *testing.T) {
	for _, c := range []struct {
		text, value    string
		rewrites, fine bool
	}{
		{"4155550134", "(415) 555-0134", false, true},
		{"sw1y4lb", "SW1Y 4LB", false, true},
		{"1250", "$1,250.00", false, true},
		{"", "(___) ___-____", false, true},
		{"5550134", "+1 555 0134", true, true},
		{"1250", "12.50", false, false},
		{"12.50", "1250", true, false},
		{"12,50", "1250", false, false},
		{"-5", "5", true, false},
		{"250", "1250", true, false},
		{"250", "2500", true, false},
		{"Lovelace", "Lovel", true, false},
		{"Hello", "HHello", false, false},
		{"Ada", "", true, false},
	} {
		if laidOut(c.text, c.value, c.rewrites) != c.fine {
			t.Errorf("%+v", c)
		}
	}
}
