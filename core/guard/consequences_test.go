package guard

import (
	"strings"
	"testing"
)

func TestWhatALabelSays(t *testing.T) {
	for want, labels := range map[Kind]string{
		Delete: "Delete|Yes, delete it|🗑|Move to trash|Cancel my subscription|Konto löschen|Save and remove|✕ Remove",
		Pay:    "Pay £20|Place your order|Buy now|Confirm payment|Order|Jetzt kaufen|Book",
		Send:   "Send|Publish changes|Save & send|Post|Absenden",
		Change: "Sign out|Log off",
		"":     "Search|Next|Cancel|Order history|Payments|Postcode|Remove filter|Deleted items|Sort order|Bookmarks|Sign in|Sender",
	} {
		for label := range strings.SplitSeq(labels, "|") {
			if got := OfLabel(label); got != want {
				t.Errorf("%q is %q, want %q", label, got, want)
			}
		}
	}
	if got := OfQuestion("Are you sure that you want to delete these 3 files?"); got != Delete {
		t.Errorf("the question is %q", got)
	}
}

func TestWhatARequestDoes(t *testing.T) {
	for want, requests := range map[Kind][]string{
		Delete: {
			"DELETE /items/3", "GET /items/3/delete", "GET /delete_item.php?id=3", "GET /admin?action=deleteAll", "GET /list?remove=3", "POST /items/3 _method=DELETE",
			`POST /api {"op":"purge"}`, `POST /graphql {"query":"mutation DeleteNote($id: ID!) { x }"}`, "POST /delete/search", "GET /orders/7/cancel", `POST /records/delete {"query":"{}"}`, "POST /search action=delete",
			`POST /graphql [{"query":"{ me }"},{"query":"mutation { removeNote(id: 1) }"}]`,
		},
		Pay:  {"POST /orders", "POST /api/payments/7", "GET /transfer?to=x", "POST /api/validate-and-pay"},
		Send: {"POST /mail/send", "GET /publish?id=3", "GET /invoices/7/approve"},
		Change: {
			"POST /x", "PUT /search", "PATCH /items/3", "GET /logout", "GET /sign-out", `POST /graphql {"id":"abc"}`, `POST /graphql {"query":"mutation Star { star }"}`, "POST /search/7/star",
			"POST /save-search", "POST /invoices/7/validate", "PUT /api/beacon", "POST /socket.io/", "POST /list/7",
		},
		"": {
			"GET /orders?page=2", "GET /send", "GET /blog/how-to-delete-old-files-safely", "GET /search?q=delete", "GET /deleted", "OPTIONS /items/3/delete",
			"GET /hotels/costa-del-sol", "GET /mail/trash", "GET /rows?removeDuplicates=true", "GET /en/logout.json", "GET /items/7/update", "POST /api/telemetry",
			"POST /api/orders/list", `POST /graphql {"operationName":"OrdersList"}`,
			"POST /search q=gear", "POST /orders/search", "POST /api/getOrders", `POST /graphql {"query":"query Orders { orders { id } }"}`,
		},
	} {
		for _, request := range requests {
			parts := append(strings.SplitN(request, " ", 3), "")
			if got := OfRequest(parts[0], "https://site.example"+parts[1], parts[2]); got != want {
				t.Errorf("%s is %q, want %q", request, got, want)
			}
		}
	}
}
