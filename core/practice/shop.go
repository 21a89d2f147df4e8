// Package practice is a small shop that runs inside Errand, with an automation that orders from it. It needs
// no network, so a person can see a replay before setting anything up.
package practice

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"errand/core/problem"
	"errand/core/script"
)

// Title is the name of the bundled automation.
const Title = "Order a gear from the practice shop"

const maxFormBytes = 16 << 10

var (
	//go:embed site
	site embed.FS
	//go:embed order.json
	orderFile []byte
)

// Shop is a running practice shop. It is safe for concurrent use.
type Shop struct {
	// URL is the address of the order form, on loopback.
	URL string

	server *http.Server
	served chan struct{}
	pages  *template.Template

	mu     sync.Mutex
	orders []Order
}

// Start serves a shop with no orders on a free port.
func Start() (*Shop, error) {
	pages, err := template.ParseFS(site, "site/*.html")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, problem.New(problem.Unexpected, "Errand could not start the practice shop on this computer.",
			"Check that a firewall is not blocking Errand.").Because(err)
	}
	s := &Shop{URL: "http://" + listener.Addr().String() + "/", served: make(chan struct{}), pages: pages}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		s.show(w, http.StatusOK, "form.html", form{Order: Order{Quantity: 1}})
	})
	routes.HandleFunc("POST /orders", s.takeOrder)
	routes.HandleFunc("GET /orders/{number}", s.confirm)
	routes.Handle("GET /site/assets/", http.FileServerFS(site))
	s.server = &http.Server{Handler: http.NewCrossOriginProtection().Handler(routes), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		defer close(s.served)
		_ = s.server.Serve(listener) // it ends with an error when closed
	}()
	return s, nil
}

// Close stops the shop.
func (s *Shop) Close() {
	_ = s.server.Close()
	<-s.served
}

// Orders returns the orders that the server has accepted.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// Automation returns the bundled automation, pointed at this shop.
func (s *Shop) Automation() (*script.Automation, error) {
	automation, err := script.Read(bytes.NewReader(orderFile))
	if err != nil {
		return nil, err
	}
	automation.Name, automation.Steps[0].Params["url"] = Title, s.URL
	return automation, nil
}

func (s *Shop) takeOrder(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	filled := readForm(r)
	if filled.Mistake != "" {
		s.show(w, http.StatusUnprocessableEntity, "form.html", filled)
		return
	}
	s.mu.Lock()
	filled.Number = firstNumber + len(s.orders)
	s.orders = append(s.orders, filled.Order)
	s.mu.Unlock()
	http.Redirect(w, r, fmt.Sprint("/orders/", filled.Number), http.StatusSeeOther)
}

func (s *Shop) confirm(w http.ResponseWriter, r *http.Request) {
	orders := s.Orders()
	number, _ := strconv.Atoi(r.PathValue("number"))
	if number < firstNumber || number >= firstNumber+len(orders) {
		http.NotFound(w, r)
		return
	}
	s.show(w, http.StatusOK, "thanks.html", orders[number-firstNumber])
}

func (s *Shop) show(w http.ResponseWriter, status int, page string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = s.pages.ExecuteTemplate(w, page, data) // it fails only when the browser has gone
}
