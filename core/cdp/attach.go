package cdp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/chromedp/remote"

	"errand/core/problem"
)

const attachLimit = 20 * time.Second

// Attach connects to a browser that is already running, by its http or WebSocket debugging address.
func Attach(ctx context.Context, address string) (*Browser, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, parsed.Scheme) {
		return nil, problem.New(problem.BadInput, "That is not a browser's debugging address.", "Give one such as http://127.0.0.1:9222.")
	}
	attaching, cancel := context.WithTimeout(ctx, attachLimit)
	defer cancel()
	b, err := connect(attaching, parsed)
	switch {
	case err == nil:
		return b, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	// Only the host is named: the rest of the address may hold a token.
	return nil, problem.New("browser_unreachable", fmt.Sprintf("No browser answered at %s.", parsed.Host),
		"Check that it is running with remote debugging switched on.").Because(err)
}

func connect(ctx context.Context, address *url.URL) (*Browser, error) {
	socket := address.String()
	if address.Scheme == "http" || address.Scheme == "https" {
		var err error
		if socket, err = socketAddress(ctx, address); err != nil {
			return nil, err
		}
	}
	return dial(ctx, socket, address.Host)
}

func dial(ctx context.Context, socket, host string) (*Browser, error) {
	transport, err := remote.DialContext(ctx, socket)
	if err != nil {
		return nil, err
	}
	b := newBrowser(transport, nil)
	b.address = host
	if err := b.greet(ctx); err != nil {
		b.conn.close()
		return nil, err
	}
	return b, nil
}

func socketAddress(ctx context.Context, address *url.URL) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json", "version").String(), nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request) // A Client's errors would quote the address.
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version); err != nil {
		return "", fmt.Errorf("it answered %s: %w", response.Status, err)
	}
	return version.Socket, nil
}
