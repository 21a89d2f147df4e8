//go:build e2e

package e2e

import (
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"errand/internal/modeltest"
)

//go:embed shop.html
var shopPage string

// shop is the site that the tests order from. It remembers what it received.
type shop struct {
	t   *testing.T
	URL string
	// members adds a password field. asleep hides the order button until a person clicks a line of text.
	members, asleep  atomic.Bool
	receipts, visits atomic.Int32
	// recognised says that the account page was opened with the cookie that the front page sets.
	recognised atomic.Bool

	mu     sync.Mutex
	orders []string
}

func newShop(t *testing.T) *shop {
	s := &shop{t: t}
	page := template.Must(template.New("shop").Parse(shopPage))
	show := func(w http.ResponseWriter, ordered bool) {
		_ = page.Execute(w, map[string]bool{"Ordered": ordered, "Members": s.members.Load(), "Asleep": s.asleep.Load()})
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "member", Value: "ada", HttpOnly: true})
		show(w, false)
	})
	routes.HandleFunc("GET /account", func(_ http.ResponseWriter, r *http.Request) { s.recognised.Store(len(r.CookiesNamed("member")) > 0) })
	routes.HandleFunc("GET /thanks", func(w http.ResponseWriter, _ *http.Request) { show(w, true) })
	routes.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			t.Error(err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.orders = append(s.orders, r.PostForm.Encode())
		http.Redirect(w, r, "/thanks", http.StatusSeeOther)
	})
	routes.HandleFunc("GET /receipt", func(w http.ResponseWriter, _ *http.Request) {
		s.receipts.Add(1)
		w.Header().Set("Content-Disposition", `attachment; filename="receipt.txt"`)
		_, _ = w.Write([]byte("One gear."))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.visits.Add(1)
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// requireOrders waits for as many orders as are given, and fails unless those are exactly what came.
func (s *shop) requireOrders(want ...string) {
	s.t.Helper()
	var got []string
	eventually(s.t, func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		if got = slices.Clone(s.orders); len(got) < len(want) {
			return fmt.Errorf("the shop received only %q of %q", got, want)
		}
		return nil
	})
	if !slices.Equal(got, want) {
		s.t.Fatalf("the shop received %q, not %q", got, want)
	}
}

func (s *shop) sawMember() error {
	if !s.recognised.Load() {
		return errors.New("the account page was not opened signed in")
	}
	return nil
}

// shopRows gives the place of each row of shop.html, counted from the bottom.
var shopRows = map[string]int{
	"Place order": 0, "The till is asleep.": 0, "Newsletter": 1, "Gift wrap": 2, "Member PIN": 3, "Your name": 4,
}

// clickInShop clicks a row of the shop's page with the real pointer, in the browser that Errand opened.
func (c *computer) clickInShop(row string) {
	c.t.Helper()
	c.pointInShop(row)
	c.browser.do("click", 1)
}

func (c *computer) pointInShop(row string) {
	c.t.Helper()
	nudge := 0
	eventually(c.t, func() error {
		id, err := c.browser.inFront("Gear shop")
		if err != nil {
			return err
		}
		_, geometry, _ := strings.Cut(c.browser.do("getwindowgeometry", "--shell", id), "HEIGHT=")
		var height int
		if _, err := fmt.Sscan(geometry, &height); err != nil {
			return err
		}
		nudge = 1 - nudge
		c.browser.do("mousemove", "--window", id, 300+nudge, height-shopRows[row]*70-47)
		_, err = c.browser.inFront("Gear shop: " + row)
		return err
	})
}

// orderGear is a model that orders a gear for Ada.
func orderGear(p modeltest.Prompt) modeltest.Reply {
	if p.Shows("Thank you") {
		return modeltest.Done("The gear is ordered. <b>Not bold.</b>")
	}
	return modeltest.ActFor("Fill in the order form", p.Input("Your name", "Ada"), p.Click("Place order"))
}
