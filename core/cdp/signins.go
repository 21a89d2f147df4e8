package cdp

import (
	"context"
	"maps"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
)

const (
	readLocalStorage  = `(origin) => location.origin === origin ? Object.keys(localStorage).map((key) => [key, localStorage.getItem(key)]) : []`
	writeLocalStorage = `({ origin, items }) => location.origin === origin && items.every(([key, value]) => (localStorage.setItem(key, value), true))`
)

// SignIn is what a browser holds for one site. Its values stay inside this package, and in memory.
type SignIn struct {
	cookies []*network.Cookie
	stored  map[string][][2]string // localStorage, by origin
}

// Cookies counts its cookies.
func (s *SignIn) Cookies() int { return len(s.cookies) }

// Stored counts its localStorage items.
func (s *SignIn) Stored() (count int) {
	for _, items := range s.stored {
		count += len(items)
	}
	return count
}

// Hosts lists the hosts and domains that its cookies belong to.
func (s *SignIn) Hosts() (hosts []string) {
	for _, c := range s.cookies {
		hosts = append(hosts, strings.TrimPrefix(c.Domain, "."))
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// ReadCookies returns the cookies whose domain is wanted. One that subdomains share begins with a dot.
func (b *Browser) ReadCookies(ctx context.Context, wanted func(domain string) bool) (*SignIn, error) {
	all, err := send(b.session, storage.GetCookies, storage.GetCookiesParams{}).get(ctx)
	cookies := slices.DeleteFunc(all.Cookies, func(c *network.Cookie) bool { return c.PartitionKeyOpaque || !wanted(c.Domain) })
	return &SignIn{cookies: cookies, stored: map[string][][2]string{}}, err
}

// ReadStorage adds the localStorage of these origins, without a tab and without a request to any of them.
func (b *Browser) ReadStorage(ctx context.Context, into *SignIn, origins []string) error {
	return b.withUnseenPage(ctx, func(p unseenPage) error {
		for _, origin := range origins {
			var items [][2]string
			if err := p.run(ctx, origin+"/", readLocalStorage, origin, &items); err != nil {
				return err
			}
			if len(items) > 0 {
				into.stored[origin] = items
			}
		}
		return nil
	})
}

// WriteSignIn stores what another browser held, over anything of the same names.
func (b *Browser) WriteSignIn(ctx context.Context, s *SignIn) error {
	cookies := make([]*network.CookieParam, len(s.cookies))
	for i, c := range s.cookies {
		cookies[i] = &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite,
			Priority: c.Priority, SourceScheme: c.SourceScheme, SourcePort: c.SourcePort, PartitionKey: c.PartitionKey,
		}
		if !c.Session {
			cookies[i].Expires = proto.TimeSinceEpoch(c.Expires)
		}
	}
	if err := send(b.session, storage.SetCookies, storage.SetCookiesParams{Cookies: cookies}).wait(ctx); err != nil || len(s.stored) == 0 {
		return err
	}
	return b.withUnseenPage(ctx, func(p unseenPage) error {
		for _, origin := range slices.Sorted(maps.Keys(s.stored)) {
			var written bool
			if err := p.run(ctx, origin+"/", writeLocalStorage, map[string]any{"origin": origin, "items": s.stored[origin]}, &written); err != nil {
				return err
			}
			if !written {
				return ErrGone
			}
		}
		return nil
	})
}
