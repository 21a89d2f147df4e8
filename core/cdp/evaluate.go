package cdp

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/runtime"
)

// Thrown is what a script threw.
type Thrown string

func (t Thrown) Error() string { return string(t) }

// spell makes text of a script's value, once it has been awaited or, being a function, called.
const spell = `async function () {
	const value = await (typeof this === 'function' ? this() : this);
	const plain = (_, v) => v instanceof Node ? v.outerHTML ?? v.textContent : typeof v === 'bigint' ? String(v) :
		v instanceof NodeList || v instanceof HTMLCollection || v instanceof Set || v instanceof Map ? [...v] : v;
	return (typeof value === 'string' ? value : JSON.stringify(value, plain) ?? 'undefined').slice(0, 1e6);
}`

// Evaluate runs code among the page's own scripts, and returns its value as text.
func (d *Document) Evaluate(ctx context.Context, code string) (string, error) {
	var world string
	d.Tab.group.locked(func() { world = d.frame.pageWorld })
	group, release := d.borrow()
	defer release()
	answer, err := send(d.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: code, UniqueContextID: world, ObjectGroup: group, AwaitPromise: new(true), ReplMode: new(true),
	}).get(ctx)
	value, thrown := answer.Result, answer.ExceptionDetails
	if err == nil && thrown == nil && value.ObjectID != "" {
		var spelt runtime.CallFunctionOnResult
		spelt, err = send(d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			FunctionDeclaration: spell, ObjectID: value.ObjectID, AwaitPromise: new(true), ReturnByValue: new(true),
		}).get(ctx)
		value, thrown = spelt.Result, spelt.ExceptionDetails
	}
	switch {
	case err != nil:
		return "", gone(err)
	case thrown != nil && thrown.Exception != nil:
		return "", Thrown(textOf(thrown.Exception))
	case thrown != nil:
		return "", Thrown(thrown.Text)
	}
	return textOf(value), nil
}

// Interrupt ends the script that the document's page is busy with, if any.
func (d *Document) Interrupt() {
	d.session.conn.send(d.session.id, "Runtime.terminateExecution", struct{}{})
}

func textOf(object *runtime.RemoteObject) (text string) {
	if object.Type == "string" && json.Unmarshal(object.Value, &text) == nil {
		return text
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}
