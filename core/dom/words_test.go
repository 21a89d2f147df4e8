package dom

import "testing"

func TestCountsAndDatesMayDifferButNotIdentifiersOrAmounts(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Email:", "email *", true},
		{"Next ›", "Next", true},
		{"Don’t save", "Don't  save", true},
		{"Inbox (3)", "Inbox (28)", true},
		{"Inbox (3)", "Inbox", true},
		{"Archive its 12 tasks?", "Archive its 1 task?", true},
		{"Mark all 3 unread entries", "Mark all 1 unread entry", true},
		{"Savings, updated 3 March 2031", "Savings, updated Apr 17, 2032", true},
		{"Seen 2 days ago", "Seen yesterday", true},
		{"Invoice 1041", "Invoice 1042", false},
		{"Delete invoice 41 and its items?", "Delete invoice 42 and its items?", false},
		{"Room 12 settings", "Room 14 settings", false},
		{"Pay $250", "Pay $950", false},
		{"Send 250 euros?", "Send 950 euros?", false},
		{"Zoom +", "Zoom -", false},
		{"-5", "5", false},
		{"C++", "C#", false},
		{"14 March 2031", "15 March 2031", false},
		{"10:30", "11:30", false},
	} {
		if SameWording(c.a, c.b) != c.same || SameWording(c.b, c.a) != c.same {
			t.Errorf("%q and %q: want same = %v", c.a, c.b, c.same)
		}
	}
}

func TestRewordingAddsNoMeaning(t *testing.T) {
	around := map[string]bool{singular("projects"): true}
	for _, c := range []struct {
		was, now string
		same     bool
	}{
		{"Save", "Save changes", true},
		{"Send", "Send message", true},
		{"Log in", "Sign in", true},
		{"Email address", "Enter your email address", true},
		{"Delete", "Delete project", true},
		{"Delete", "Delete account", false},
		{"Delete", "Delete all", false},
		{"Save", "Don't save", false},
		{"Save", "Save and publish", false},
		{"Save", "Save as draft", false},
		{"Order", "Cancel order", false},
		{"Pay", "Pay 900", false},
		{"First name", "Last name", false},
		{"Email", "Manager's email", false},
		{"Sign in", "Sign out", false},
	} {
		if reworded(c.was, c.now, around) != c.same {
			t.Errorf("%q to %q: want %v", c.was, c.now, c.same)
		}
	}
}

func TestWhichMessagesAreErrors(t *testing.T) {
	for _, c := range []struct {
		Message
		isError bool
	}{
		{Message{Text: "Error: not enough funds."}, true},
		{Message{Text: "Your changes could not be saved"}, true},
		{Message{Text: "That name is already taken", Marked: true, Alert: true}, true},
		{Message{Text: "Dieser Code ist abgelaufen.", Colour: "red"}, true},
		{Message{Text: "Pflichtfeld", Marked: true, Flagged: true}, true},
		{Message{Text: "Saved", Marked: true, Alert: true}, false},
		{Message{Text: "Imported with no errors", Marked: true}, false},
		{Message{Text: "Invoice deleted", Marked: true, Colour: "red"}, false},
		{Message{Text: "Now only $4.20 each", Colour: "red"}, false},
		{Message{Text: "Do not bend"}, false},
	} {
		if c.IsError() != c.isError {
			t.Errorf("%+v: want %v", c.Message, c.isError)
		}
	}
}

func TestAPlaceHoldsNoToken(t *testing.T) {
	if got := Place("https://me:pw@shop.example/orders/17;jsessionid=abc?token=t#f"); got != "https://shop.example/orders/17" {
		t.Error(got)
	}
	if !SamePlace("https://shop.example/orders/17/", "https://shop.example/orders/a81f93c2") || SamePlace("https://shop.example/step1", "https://shop.example/step2") {
		t.Error("record numbers may differ between places, and nothing else")
	}
}
