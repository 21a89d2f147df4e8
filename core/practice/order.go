package practice

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	firstNumber = 1001
	maxQuantity = 99
)

var sizes = []string{"Small", "Medium", "Large"}

// Order is one order as the server received it.
type Order struct {
	Number      int
	Name, Email string
	Size        string
	Quantity    int
	GiftWrap    bool
}

func (o Order) String() string {
	text := fmt.Sprintf("order %d: %d × %s gear for %s (%s)", o.Number, o.Quantity, o.Size, o.Name, o.Email)
	if o.GiftWrap {
		text += ", gift-wrapped"
	}
	return text
}

// form is the order form as it was filled in.
type form struct {
	Order
	Mistake string
}

// Sizes is for the form's template.
func (form) Sizes() []string { return sizes }

func readForm(r *http.Request) form {
	quantity, _ := strconv.Atoi(r.PostFormValue("quantity"))
	f := form{Order: Order{
		Name:     strings.TrimSpace(r.PostFormValue("name")),
		Email:    strings.TrimSpace(r.PostFormValue("email")),
		Size:     r.PostFormValue("size"),
		Quantity: quantity,
		GiftWrap: r.PostFormValue("gift_wrap") != "",
	}}
	switch {
	case f.Name == "":
		f.Mistake = "Please give your name."
	case !strings.Contains(f.Email, "@"):
		f.Mistake = "Please give an email address."
	case !slices.Contains(sizes, f.Size):
		f.Mistake = "Please choose a size."
	case quantity < 1 || quantity > maxQuantity:
		f.Mistake = fmt.Sprintf("Please order from 1 to %d gears.", maxQuantity)
	}
	return f
}
