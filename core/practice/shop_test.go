package practice

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestTheShopKeepsOnlyCompleteOrders(t *testing.T) {
	shop, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	defer shop.Close()

	for _, try := range []struct {
		field, value string
		status       int
		shows        string
	}{
		{"name", " ", http.StatusUnprocessableEntity, "Please give your name."},
		{"email", "nowhere", http.StatusUnprocessableEntity, "Please give an email address."},
		{"size", "Huge", http.StatusUnprocessableEntity, "Please choose a size."},
		{"quantity", "0", http.StatusUnprocessableEntity, "Please order from 1 to 99 gears."},
		{"name", "<b>Ada</b>", http.StatusOK, "Thank you, &lt;b&gt;Ada&lt;/b&gt;"},
	} {
		fields := url.Values{"name": {"Ada"}, "email": {"ada@example.com"}, "size": {"Large"}, "quantity": {"2"}, "gift_wrap": {"on"}}
		fields.Set(try.field, try.value)
		response, err := http.PostForm(shop.URL+"orders", fields)
		if err != nil {
			t.Fatal(err)
		}
		page, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != try.status || !strings.Contains(string(page), try.shows) {
			t.Errorf("%s=%q gave %d:\n%s", try.field, try.value, response.StatusCode, page)
		}
	}
	want := []Order{{Number: 1001, Name: "<b>Ada</b>", Email: "ada@example.com", Size: "Large", Quantity: 2, GiftWrap: true}}
	if got := shop.Orders(); !slices.Equal(got, want) {
		t.Errorf("the shop has %v", got)
	}
}
