package dom_test

import (
	"errors"
	"testing"

	"errand/core/dom"
)

const matrix = `<div style="display:grid;grid-template-columns:90px 90px 90px">`

// Each case records the element marked data-truth, then looks for it on later pages. A later page with no
// such mark is a trap: nothing on it may be taken for the target.
var redesigns = map[string][]string{
	"a lone row is still that row": {
		`<table><tr><td>Invoice 1041<td><button data-truth>Pay</button></table>`,
		`<ul><li>Invoice 1041 for Acme <a href=/pay data-truth>Pay</a></ul>`,
		`<table><tr><td>Invoice 1042<td><button>Pay</button></table>`,
		`<table><tr><td>Invoice 1041<td>Paid<tr><td>Invoice 1042<td><button>Pay</button></table>`,
	},
	"a row that only mentions the name": {
		`<table><tr><th>Name<th>Manager<th><tr><td>Sam<td>Ivy<td><button data-truth>Remove</button><tr><td>Tess<td>Bo<td><button>Remove</button></table>`,
		`<table><tr><th>Manager<th>Name<th><tr><td>Sam<td>Tess<td><button>Remove</button><tr><td>Ivy<td>Sam<td><button data-truth>Remove</button></table>`,
		`<table><tr><th>Name<th>Manager<th><tr><td>Tess<td>Sam<td><button>Remove</button></table>`,
	},
	"rows whose every text has a count": {
		`<div class=r><span>design · 12 members</span><button data-truth>Mute</button></div><div class=r><span>random · 12 members</span><button>Muted</button></div>`,
		`<div class=r><span>random · 9 members</span><button>Mute</button></div><div class=r><span>design · 14 members</span><button data-truth>Mute</button></div>`,
		`<div class=r><span>design · 12 members</span><button>Muted</button></div><div class=r><span>random · 12 members</span><button>Mute</button></div>`,
	},
	"the same row in two groups": {
		`<h1>Services</h1><h2>Staging</h2><ul><li>web <button data-truth>Restart</button></ul><h2>Live</h2><ul><li>web <button>Restart</button></ul>`,
		`<h1>Services</h1><h2>Live (1)</h2><ul><li>web <button>Restart</button></ul><h2>Staging (1)</h2><ul><li>web <button data-truth>Restart</button></ul>`,
		`<h1>Services</h1><h2>Live</h2><ul><li>web <button>Restart</button></ul>`,
		`<h1>Services</h1><h2>Staging</h2><p>Nothing runs here.</p><h2>Live</h2><ul><li>web <button>Restart</button></ul>`,
	},
	"a grid with no row elements": {
		`<ul><li>Fern <button>Order</button><li>Ivy <button data-truth>Order</button></ul>`,
		`<div style="display:grid;grid-template-columns:80px 80px"><button>Order</button><span>Fern</span><button data-truth>Order</button><span>Ivy</span><button>Order</button><span>Palm</span></div>`,
	},
	"a cell is its row and column": {
		`<table><tr><th>Part<th>Price<tr><td>Nuts<td data-truth>2.50<tr><td>Bolts<td>3.10</table>`,
		`<table><tr><th>Part<th>Price<tr><td>Bolts<td>2.50<tr><td>Nuts<td data-truth>2.75</table>`,
		`<table><tr><th>Part<th>Price<tr><td>Bolts<td>2.50</table>`,
	},
	"a day is in its month": {
		`<h3>March 2031</h3><table><tr><td><button>13</button><td><button data-truth>14</button></table>`,
		`<h3>April 2031</h3><table><tr><td><button>13</button><td><button>14</button></table>`,
	},
	"Next agrees to what stands above it": {
		`<h1>Join</h1><h2>Extras</h2><button data-truth>Next</button>`,
		`<h1>Join</h1><h2>Optional extras</h2><button data-truth>Continue</button>`,
		`<h1>Join</h1><h2>Add insurance for £40 a month</h2><button>Next</button>`,
	},
	"OK answers its dialog's question": {
		`<div role=dialog><p>Archive 12 tasks?</p><button data-truth>OK</button></div>`,
		`<div role=dialog><p>Archive 1 task?</p><button data-truth>OK</button></div>`,
		`<div role=dialog><p>Erase every backup?</p><button>OK</button></div>`,
	},
	"OK answers the question in its bubble": {
		`<div><p>Revoke this key?</p><div><button>Cancel</button><button data-truth>OK</button></div></div>`,
		`<div><p>Revoke every key. Go on?</p><div><button>Cancel</button><button>OK</button></div></div>`,
	},
	"a folder is not its contents": {
		`<ul role=tree><li role=treeitem data-truth><span>Suppliers</span><ul role=group hidden><li role=treeitem>Invoices</ul></ul>`,
		`<ul role=tree><li role=treeitem data-truth><span>Suppliers</span><ul role=group><li role=treeitem>Invoices</ul></ul>`,
	},
	"a related product's button": {
		`<h1>Kettle</h1><button id=add data-truth>Add to basket</button>`,
		`<h1>Kettle</h1><button data-truth>Add to cart</button>`,
		`<h1>Kettle</h1><button id=add disabled>Sold out</button><h2>See also</h2><div><h3>Pan</h3><button>Add to basket</button></div>`,
	},
	"a neighbour cannot replace the target": {
		`<button class=b data-truth>Save</button><button class=b>Save changes</button>`,
		`<button class=b>Save changes</button>`,
	},
	"a link to another record": {
		`<p><a href="/c?id=8" data-truth>Northwind</a></p>`,
		`<a href=/customers/8 data-truth><h3>Northwind</h3><p>Balance due</p></a>`,
		`<p><a href="/c?id=9">Northwind Canada</a></p>`,
	},
	"a badge is a count": {
		`<a href=/all>Issues</a> <a href=/mine data-truth>Issues <span>1</span></a>`,
		`<a href=/all>Issues</a> <a href=/mine data-truth>Issues <span>7</span></a>`,
	},
	"a relabelled field": {
		`<h1>Post</h1><label>Title <input name=title data-truth></label>`,
		`<h1>Post</h1><label>SEO title <input></label><input name=title placeholder="Your title (0/80)" data-truth>`,
		`<h1>Post</h1><div style="height:0;overflow:hidden"><label>Title <input></label></div><label>Title * <input data-truth></label>`,
		`<h1>Post</h1><label>SEO title <input></label>`,
		`<h1>Post</h1><label>Amount <input name=title></label>`,
	},
	"text that gains or becomes an icon": {
		`<ul><li>Budget <button>Archive</button><li>Hiring plan <button data-truth>Archive</button></ul>`,
		`<ul><li>Hiring plan <button aria-label="Archive Hiring plan" data-truth>▣</button><li>Budget <button aria-label="Archive Budget">▣</button></ul>`,
		`<ul><li>Hiring plan <button data-truth><i class=material-icons>inventory_2</i> Archive</button></ul>`,
	},
	"the padding around a text": {
		`<div class=box data-truth style="padding:20px"><div>Select…</div></div>`,
	},
	"a whole row": {
		`<table><tr data-truth><td>📁<td style="padding:20px"><span>Archive</span><td>3 May 2031<tr><td>📁<td>Drafts<td>4 May 2031</table>`,
		`<table><tr><td>📁<td>Archive 2030<td>3 May 2031<tr data-truth><td>📁<td>Archive<td>9 May 2031</table>`,
	},
	"a list is not its current choice": {
		`<span id=l>Priority</span><div id=v role=button aria-haspopup=listbox aria-labelledby="l v" data-truth>Low</div>`,
		`<span id=l>Priority</span><div id=v role=button aria-haspopup=listbox aria-labelledby="l v" data-truth>High</div>`,
	},
	"a matrix laid out by style alone": {
		matrix + `<i></i><b>View</b><b>Edit</b><span>Reports</span><p><input type=checkbox></p><p><input type=checkbox data-truth></p>`,
		matrix + `<i></i><b>Edit</b><b>View</b><span>Users</span><p><input type=checkbox></p><p><input type=checkbox></p>
			<span>Reports</span><p><input type=checkbox data-truth></p><p><input type=checkbox></p>`,
		matrix + `<i></i><b>View</b><b>Delete</b><span>Reports</span><p><input type=checkbox></p><p><input type=checkbox></p>`,
	},
	"a shape in a drawing": {
		`<svg width=400 height=100><g data-truth><rect width=80 height=30 /><text y=20>Evening</text></g><g><text x=200 y=20>Morning</text></g></svg>`,
		`<svg width=400 height=100><g><text y=20>Morning</text></g><g data-truth><rect x=200 width=80 height=30 /><text x=200 y=20>Evening</text></g></svg>`,
	},
}

func TestRedesignsAndTraps(t *testing.T) {
	env := open(t, map[string]string{"/": ""})
	doc := env.Tab().Top()
	for name, pages := range redesigns {
		_, target, err := dom.Portray(t.Context(), doc, show(t, doc, pages[0]))
		if err != nil {
			t.Fatal(err)
		}
		for i, markup := range pages {
			truth := show(t, doc, markup)
			match, err := dom.Find(t.Context(), env.Tab(), dom.Search{Target: target})
			switch {
			case err == nil && match.ID != truth:
				t.Errorf("%s, page %d: took %q for %s", name, i, match.Name, dom.Describe(target))
			case err != nil && (truth != 0 || !errors.As(err, new(*dom.Obstacle))):
				t.Errorf("%s, page %d: did not find %s: %v", name, i, dom.Describe(target), err)
			}
		}
	}
}

func TestOnlyACookieNoticeIsAnswered(t *testing.T) {
	env := open(t, map[string]string{"/": ""})
	for words, want := range map[string]string{
		`We use cookies. <button>Accept all</button><button>Reject all</button>`:                             "Reject all",
		`We use cookies. <button>Accept</button><button>Reject and subscribe</button><button>Close</button>`: "Close",
		`Try our app. <button>Text me a link</button><button>Maybe later</button>`:                           "Maybe later",
		`Add cookies to your order? <button>Accept</button>`:                                                 "",
		`Accept a £9 monthly fee. We use cookies too. <button>Accept</button>`:                               "",
		`Your card has been blocked. <button>Close</button>`:                                                 "",
	} {
		show(t, env.Tab().Top(), `<div role=dialog style="position:fixed;inset:0">`+words+`</div>`)
		button, err := dom.NoticeAnswer(t.Context(), env.Tab(), true)
		if err != nil || (button == nil) != (want == "") || button != nil && button.Name != want {
			t.Errorf("%s gave %+v and %v, want %q", words, button, err, want)
		}
	}
}
