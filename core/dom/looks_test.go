package dom_test

import (
	"strings"
	"testing"
)

func TestControlsWithoutWordsAreDescribedByTheirLooks(t *testing.T) {
	describes(t, `<style>span{display:inline-block;width:20px;height:20px;cursor:pointer}</style>
		<div style="cursor:pointer">Letter from Ada <span style="background:url(/img/archive.png?v=2)" onclick=""></span><span></span></div>
		<button class="flex tool-bold active" style="background:none"><svg width=9 height=9><path d="M0 0h9v9z"/></svg></button>
		<span style="background:#fcc"></span><span class=selected style="background:navy"></span>
		<div style="cursor:grab">Card</div><div ondrop=""><h3>Finished</h3>Old card</div>
		<svg width=20 height=20><circle cx=9 cy=9 r=9 style="cursor:pointer" /></svg>
		<span class=expandable style="background:url(/all.png) -20px 0"></span>`, `
[1] clickable "Letter from Ada"
[2] clickable "archive"
[3] button "tool-bold" selected
[4] clickable light red
[5] clickable navy selected
[6] clickable "Card" draggable
[7] dropzone "Finished"
# Finished
Old card
[8] clickable "circle"
[9] clickable "expandable"`)
}

func TestOnlyADrawingThatReactsListsItsShapes(t *testing.T) {
	const shapes = `<circle cx=20 cy=30 r=10 fill=red /><rect x=100 y=10 width=60 height=40 fill=none stroke=blue stroke-width=0.1 />
		<polygon points="0,90 20,70 40,90" /><path d="M0 0h9v9z" /></svg>`
	describes(t, `<svg width=200 height=100>`+shapes+`<svg width=200 height=100 aria-label=Seats onclick="">`+shapes, `
[1] drawing "Seats" 200x100
[2] circle red 20x20 at 20,30
[3] rectangle blue outline 60x40 at 130,30
[4] triangle black 40x20 at 20,80`)
}

func TestEachEntryOfAWidgetHasOneLine(t *testing.T) {
	describes(t, `<ul><li role=tab aria-selected=true><a href=#one>One</a></ul>
		<ul onclick=""><li><div role=menuitem aria-haspopup=true>Export</div></ul>
		<ul onclick=""><li style="float:left">Left<li style="float:left">Right</ul>
		<div style="clear:both;cursor:move"><button>Close</button></div><ul><li onclick="">Folder<ul><li onclick="">File</ul></ul>`, `
[1] tab "One" selected
[2] menuitem "Export" submenu
[3] clickable "Left"
[4] clickable "Right"
[5] button "Close"
[6] clickable "Folder"
[7] clickable "File"`)
}

func TestALongValueShowsBothEndsAndThatItScrolls(t *testing.T) {
	describes(t, "<textarea aria-label=Notes>first\n"+strings.Repeat("x ", 500)+"last</textarea>",
		`[1] textbox "Notes" value="first\n`+strings.Repeat("x ", 122)+`…(660 more characters)…`+strings.Repeat("x ", 48)+`last" multiline more-below`)
}
