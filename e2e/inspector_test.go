//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// inspector reads the window's page through WebKit's remote inspector.
type inspector struct {
	conn   *websocket.Conn
	target string
	lastID int
}

type inspectorEvent struct {
	Method string
	Params struct {
		Message    string
		TargetInfo struct{ TargetID, Type string }
	}
}

func inspect(ctx context.Context, address string) (*inspector, error) {
	if err := listed(address); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, _, err := websocket.Dial(ctx, "ws://"+address+"/socket/1/1/WebPage", nil) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	for {
		var event inspectorEvent
		if err := wsjson.Read(ctx, conn, &event); err != nil {
			return nil, errors.Join(err, conn.CloseNow())
		}
		if event.Method == "Target.targetCreated" && event.Params.TargetInfo.Type == "page" {
			return &inspector{conn: conn, target: event.Params.TargetInfo.TargetID}, nil
		}
	}
}

// listed checks that the inspector knows the loaded page. Before that it accepts a connection and never speaks.
func listed(address string) error {
	response, err := (&http.Client{Timeout: patience}).Get("http://" + address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	pages, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(pages, []byte("wails://")) {
		err = errors.New("the inspector does not list the window's page")
	}
	return err
}

// evaluate decodes an expression's value into result. What the expression throws becomes the error.
func (i *inspector) evaluate(ctx context.Context, expression string, result any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	type object = map[string]any
	i.lastID++
	call, err := json.Marshal(object{
		"id": i.lastID, "method": "Runtime.evaluate", "params": object{"expression": expression, "returnByValue": true},
	})
	if err != nil {
		return err
	}
	err = wsjson.Write(ctx, i.conn, object{
		"id": i.lastID, "method": "Target.sendMessageToTarget", "params": object{"targetId": i.target, "message": string(call)},
	})
	for err == nil {
		var event inspectorEvent
		if err = wsjson.Read(ctx, i.conn, &event); err != nil || event.Method != "Target.dispatchMessageFromTarget" {
			continue
		}
		var reply struct {
			ID     int
			Result struct {
				WasThrown bool
				Result    struct {
					Value       json.RawMessage
					Description string
				}
			}
		}
		if err = json.Unmarshal([]byte(event.Params.Message), &reply); err != nil || reply.ID != i.lastID {
			continue
		}
		if reply.Result.WasThrown {
			return errors.New(reply.Result.Result.Description)
		}
		return json.Unmarshal(reply.Result.Result.Value, result)
	}
	return fmt.Errorf("the inspector failed: %w", err)
}
