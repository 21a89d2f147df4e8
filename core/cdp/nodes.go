package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// This file holds what only the protocol can see of a page: closed shadow roots, listeners, the element
// that owns a frame, and files.

// Node is a node as the protocol knows it.
type Node struct {
	Document *Document
	id       proto.BackendNodeID
}

// Compare orders nodes by when the protocol first met them.
func (n Node) Compare(other Node) int { return cmp.Compare(n.id, other.id) }

var objectGroups atomic.Int64

// borrow returns a group for remote objects, and the function that frees them.
func (d *Document) borrow() (group string, release func()) {
	group = strconv.FormatInt(objectGroups.Add(1), 36)
	return group, func() {
		send(d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: group})
	}
}

// resolve returns handles to the nodes that still exist.
func (d *Document) resolve(ctx context.Context, group string, nodes []Node) ([]runtime.RemoteObjectID, error) {
	resolving := make([]future[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		resolving[i] = send(d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node.id, ExecutionContextID: d.context, ObjectGroup: group})
	}
	var objects []runtime.RemoteObjectID
	for _, pending := range resolving {
		resolved, err := pending.get(ctx)
		if err == nil {
			objects = append(objects, resolved.Object.ObjectID)
		} else if !errors.Is(gone(err), ErrGone) {
			return nil, err
		}
	}
	return objects, nil
}

// CallWith runs a function of the page script with nodes as its arguments.
func (d *Document) CallWith(ctx context.Context, out any, function string, nodes ...Node) error {
	group, release := d.borrow()
	defer release()
	objects, err := d.resolve(ctx, group, nodes)
	if err != nil {
		return err
	}
	args := make([]any, len(objects))
	for i, object := range objects {
		args[i] = object
	}
	return d.Call(ctx, out, function, args...)
}

// Found is a node that the page script returned.
type Found struct {
	Node
	// ClosedRoot is its shadow root, when scripts cannot reach that.
	ClosedRoot *Node
}

type serializedNode struct {
	Value struct {
		ID         proto.BackendNodeID `json:"backendNodeId"`
		Mode       string              `json:"mode"`
		ShadowRoot *serializedNode     `json:"shadowRoot"`
	} `json:"value"`
}

// Nodes runs a function of the page script that returns a list of nodes.
func (d *Document) Nodes(ctx context.Context, function string, args ...any) ([]Found, error) {
	group, release := d.borrow()
	defer release()
	result, err := d.call(ctx, function, args, runtime.CallFunctionOnParams{
		ObjectGroup:          group,
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(2))},
	})
	if err != nil {
		return nil, err
	}
	var nodes []serializedNode
	if err := json.Unmarshal(result.DeepSerializedValue.Value, &nodes); err != nil {
		return nil, err
	}
	found := make([]Found, len(nodes))
	for i, node := range nodes {
		found[i].Node = Node{d, node.Value.ID}
		if root := node.Value.ShadowRoot; root != nil && root.Value.Mode == "closed" {
			found[i].ClosedRoot = &Node{d, root.Value.ID}
		}
	}
	return found, nil
}

// Owner returns the iframe element that shows the document, in its parent.
func (d *Document) Owner(ctx context.Context) (Node, error) {
	owner, err := send(d.Parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: d.frame.id}).get(ctx)
	return Node{d.Parent, owner.BackendNodeID}, gone(err)
}

// Listeners returns the events that scripts listen for, on every node of the document that has any.
func (d *Document) Listeners(ctx context.Context) (map[Node][]string, error) {
	// The handle must be of the page's own world: asked from ours, Chrome crashes on an onclick property.
	// It is in no group, since with one Chrome would also describe every handler.
	var world string
	d.Tab.group.locked(func() { world = d.frame.pageWorld })
	root, err := send(d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document", UniqueContextID: world}).get(ctx)
	if err != nil {
		return nil, gone(err)
	}
	defer send(d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: root.Result.ObjectID})
	result, err := send(d.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{
		ObjectID: root.Result.ObjectID, Depth: new(int64(-1)), Pierce: new(true),
	}).get(ctx)
	if err != nil {
		return nil, gone(err)
	}
	listeners := map[Node][]string{}
	for _, listener := range result.Listeners {
		node := Node{d, listener.BackendNodeID}
		listeners[node] = append(listeners[node], listener.Type)
	}
	return listeners, nil
}

// SetFiles chooses files for a file input, as its dialog would.
func (n Node) SetFiles(ctx context.Context, paths []string) error {
	return gone(send(n.Document.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: n.id}).wait(ctx))
}

// FilePath returns where on disk the File is that a function of the page script returns.
func (d *Document) FilePath(ctx context.Context, function string, args ...any) (string, error) {
	group, release := d.borrow()
	defer release()
	file, err := d.call(ctx, function, args, runtime.CallFunctionOnParams{ObjectGroup: group})
	if err != nil {
		return "", err
	}
	info, err := send(d.session, dom.GetFileInfo, dom.GetFileInfoParams{ObjectID: file.ObjectID}).get(ctx)
	return info.Path, gone(err)
}

// CatchChoosers keeps the document's file dialogs off the screen while on. They still appear in Activity.
func (d *Document) CatchChoosers(on bool) {
	send(d.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: on})
}
