package cdp

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// Modifiers are held keys, as the protocol's bits.
type Modifiers int64

// The modifier keys.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

var modifierNames = map[string]Modifiers{
	"alt": Alt, "option": Alt, "control": Control, "ctrl": Control,
	"meta": Meta, "cmd": Meta, "command": Meta, "shift": Shift,
}

// macCommands are shortcuts that macOS, not the page, turns into editing commands.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

var namedKeys = sync.OnceValue(func() map[string]kb.Key {
	named := map[string]kb.Key{}
	for _, key := range kb.Keys {
		if len(key.Key) > 1 {
			named[strings.ToLower(key.Key)] = *key
		}
	}
	named["space"], named["enter"] = *kb.Keys[' '], *kb.Keys['\r']
	for alias, name := range map[string]string{
		"return": "enter", "esc": "escape", "del": "delete",
		"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	} {
		named[alias] = named[name]
	}
	return named
})

// ParseModifiers reads names such as Control and Shift.
func ParseModifiers(names []string) (Modifiers, error) {
	var held Modifiers
	for _, name := range names {
		bit, ok := modifierNames[strings.ToLower(strings.TrimSpace(name))]
		if !ok {
			return 0, fmt.Errorf("%q is not Control, Shift, Alt or Meta", name)
		}
		held |= bit
	}
	return held, nil
}

// Chord is one key, and the modifiers held with it.
type Chord struct {
	key  kb.Key
	held Modifiers
}

// ParseChords reads keys such as "Enter", "Control+a" or "Tab Tab Enter".
func ParseChords(keys string) ([]Chord, error) {
	var chords []Chord
	for written := range strings.FieldsSeq(keys) {
		cut := strings.LastIndex(written[:len(written)-1], "+")
		var chord Chord
		if cut >= 0 {
			var err error
			if chord.held, err = ParseModifiers(strings.Split(written[:cut], "+")); err != nil {
				return nil, err
			}
		}
		name := written[cut+1:]
		if key, ok := namedKeys()[strings.ToLower(name)]; ok {
			chord.key = key
		} else if r, size := utf8.DecodeRuneInString(name); size == len(name) {
			if chord.held&Shift != 0 {
				r = unicode.ToUpper(r)
			} else if chord.held != 0 {
				r = unicode.ToLower(r)
			}
			chord.key = keyFor(r)
		} else {
			return nil, fmt.Errorf("%q is not the name of a key", name)
		}
		chords = append(chords, chord)
	}
	if len(chords) == 0 {
		return nil, fmt.Errorf("no key is named")
	}
	return chords, nil
}

// keyFor looks only ASCII up: kb gives some letters, such as Ă, to keys like Alt.
func keyFor(r rune) kb.Key {
	if key, ok := kb.Keys[r]; ok && r < utf8.RuneSelf {
		return *key
	}
	return kb.Key{Key: string(r), Text: string(r), Print: true}
}

func (t *Tab) strike(chord Chord) []*reply {
	event := input.DispatchKeyEventParams{
		Type: "rawKeyDown", Key: chord.key.Key, Code: chord.key.Code,
		WindowsVirtualKeyCode: chord.key.Windows, Modifiers: int64(chord.held),
	}
	if chord.key.Shift {
		event.Modifiers |= int64(Shift)
	}
	up := event
	up.Type = "keyUp"
	if chord.key.Print && chord.held&^Shift == 0 {
		event.Type, event.Text = "keyDown", chord.key.Text
	}
	if command, ok := macCommands[chord.key.Key]; ok && chord.held == Meta && runtime.GOOS == "darwin" {
		event.Commands = []string{command}
	}
	return []*reply{send(t.session, input.DispatchKeyEvent, event).reply, send(t.session, input.DispatchKeyEvent, up).reply}
}

// Keys presses keys, each after the page has dealt with the one before.
func (t *Tab) Keys(ctx context.Context, chords ...Chord) error {
	for _, chord := range chords {
		if err := delivered(ctx, t.strike(chord)...); err != nil {
			return err
		}
	}
	return nil
}

// Type presses a key for each character. Line breaks and tabs are inserted instead, since their keys would
// send a form or leave the field.
func (t *Tab) Type(ctx context.Context, text string) error {
	var replies []*reply
	for _, r := range text {
		if unicode.IsPrint(r) && r <= 0xFFFF {
			replies = append(replies, t.strike(Chord{key: keyFor(r)})...)
			continue
		}
		// Keys and insertions travel on different routes, so only waiting keeps their order.
		if err := delivered(ctx, replies...); err != nil {
			return err
		}
		replies = nil
		if err := t.Insert(ctx, string(r)); err != nil {
			return err
		}
	}
	return delivered(ctx, replies...)
}

// Insert puts text in at the caret in one go, with input events but no key events.
func (t *Tab) Insert(ctx context.Context, text string) error {
	return delivered(ctx, send(t.session, input.InsertText, input.InsertTextParams{Text: text}).reply)
}

// Key returns the key's name, such as Enter or a.
func (c Chord) Key() string { return c.key.Key }

// Held returns the modifiers.
func (c Chord) Held() Modifiers { return c.held }

// UsesClipboard reports whether the chord copies, cuts or pastes on some system.
func (c Chord) UsesClipboard() bool {
	switch key := strings.ToLower(c.key.Key); key {
	case "c", "x", "v", "y":
		return c.held&(Control|Meta) != 0 && (key != "y" || runtime.GOOS == "darwin")
	case "insert", "delete":
		return c.held&Shift != 0 || key == "insert" && c.held != 0
	default:
		return key == "copy" || key == "cut" || key == "paste"
	}
}
