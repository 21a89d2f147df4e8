package runner

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"errand/core/cdp"
	"errand/core/guard"
	"errand/core/problem"
)

const carryLimit = 2 * time.Minute

// Carried says what became of one site's sign-in.
type Carried struct {
	Site string `json:"site"`
	// Cookies and Stored count the cookies and localStorage items that were copied.
	Cookies int `json:"cookies"`
	Stored  int `json:"stored"`
	// LeftOut says why nothing was, and what to do instead.
	LeftOut string `json:"left_out"`
}

// watchful are accounts that tie a sign-in to one browser, and may take a copy for theft and end both.
var watchful = []struct {
	owner string
	// anyCountry are names that the owner holds under every ending, and sites are single ones.
	anyCountry, sites []string
}{
	{"Google", []string{"google", "youtube"}, []string{"gmail.com", "googlemail.com", "blogger.com", "googleusercontent.com", "youtu.be"}},
	{"Microsoft", nil, []string{"microsoftonline.com", "microsoft.com", "microsoft365.com", "cloud.microsoft", "live.com", "office.com", "office365.com", "outlook.com"}},
	{"Apple", nil, []string{"apple.com", "icloud.com"}},
}

// CarrySignIns copies the sign-ins of some sites from the person's Chrome into a profile, by asking the two
// browsers. It changes nothing in theirs, and sends no request to any site.
func (r *Runner) CarrySignIns(ctx context.Context, name string, sites []string) ([]Carried, error) {
	choice, err := r.chooseProfile(name)
	if err != nil {
		return nil, err
	}
	chosen, err := parseCarried(sites)
	if err != nil {
		return nil, err
	}
	results := each(chosen, func(s carriedSite) Carried { return Carried{Site: s.String(), LeftOut: s.reasonToLeave()} })
	if !slices.ContainsFunc(results, func(c Carried) bool { return c.LeftOut == "" }) {
		return results, nil
	}
	source, release, err := r.personsBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	carrying, cancel := context.WithTimeout(ctx, carryLimit)
	defer cancel()

	var signIns []*cdp.SignIn
	for i, site := range chosen {
		if results[i].LeftOut != "" {
			continue
		}
		signIn, err := site.read(carrying, source)
		if err != nil {
			return nil, carryFailure(ctx, err)
		}
		if results[i].Cookies, results[i].Stored = signIn.Cookies(), signIn.Stored(); signIn.Cookies()+signIn.Stored() == 0 {
			results[i].LeftOut = "Your Chrome holds no sign-in for it. Sign in there first, or check the name."
		} else {
			signIns = append(signIns, signIn)
		}
	}
	if len(signIns) > 0 {
		if err := r.writeSignIns(carrying, choice, signIns); err != nil {
			return nil, carryFailure(ctx, err)
		}
	}
	return results, nil
}

// writeSignIns uses a hidden browser and closes it, which is what puts the cookies on the disk.
func (r *Runner) writeSignIns(ctx context.Context, choice browserChoice, signIns []*cdp.SignIn) error {
	choice.headless = true
	return r.browsers.own.alone(ctx, choice.profile, func() error {
		browser, err := choice.connect(ctx)
		if err != nil {
			return err
		}
		defer func() { _ = browser.Close() }()
		for _, signIn := range signIns {
			if err := browser.WriteSignIn(ctx, signIn); err != nil {
				return err
			}
		}
		return nil
	})
}

func carryFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if problem.From(err).Code != problem.Unexpected {
		return err
	}
	return problem.New("carry_failed", "Errand could not carry all of the sign-ins over. Your own Chrome is as it was.",
		"Try again, or use Sign in for this profile instead.").Because(err)
}

// carriedSite is a site whose sign-in the person chose. Cookies know no ports or paths, so it has none.
type carriedSite struct {
	guard.Site
	host string
	// port is the one that the person wrote, for localStorage, which does know them.
	port string
}

func parseCarried(written []string) (sites []carriedSite, err error) {
	if len(written) == 0 {
		return nil, badInput("No site was chosen.", "Name the sites whose sign-ins to carry over, like example.com.")
	}
	for _, entry := range written {
		site, err := guard.ParseSite(entry)
		if err != nil {
			return nil, err
		}
		text := site.String()
		if _, rest, found := strings.Cut(text, "://"); found {
			text = rest
		}
		address, err := url.Parse("//" + text)
		if err != nil || strings.Contains(address.Host, "*") {
			return nil, badInput(fmt.Sprintf("“%.80s” stands for many sites.", entry), "Name each site by itself, like example.com.")
		}
		if site, err = guard.ParseSite(strings.TrimSuffix(address.Host, ":"+address.Port())); err != nil {
			return nil, err
		}
		sites = append(sites, carriedSite{site, address.Hostname(), address.Port()})
	}
	return sites, nil
}

func (s carriedSite) reasonToLeave() string {
	registered, _ := publicsuffix.EffectiveTLDPlusOne(s.host) // A host without an owner is nobody's account.
	label, _, _ := strings.Cut(registered, ".")
	for _, w := range watchful {
		if slices.Contains(w.anyCountry, label) || slices.ContainsFunc(w.sites, func(site string) bool { return strings.HasSuffix("."+s.host, "."+site) }) {
			return fmt.Sprintf("A copy of your %s sign-in could get you signed out of your own Chrome too. Use Sign in for this profile instead.", w.owner)
		}
	}
	return ""
}

// owns reports whether a cookie is the site's, one of its subdomains', or one that a domain above shares with it.
func (s carriedSite) owns(domain string) bool {
	return s.Covers("https://"+strings.TrimPrefix(domain, ".")) || strings.HasPrefix(domain, ".") && strings.HasSuffix(s.host, domain)
}

func (s carriedSite) read(ctx context.Context, source *cdp.Browser) (*cdp.SignIn, error) {
	signIn, err := source.ReadCookies(ctx, s.owns)
	if err != nil {
		return nil, err
	}
	tabs, err := source.OpenTabs(ctx)
	if err != nil {
		return nil, err
	}
	return signIn, source.ReadStorage(ctx, signIn, s.origins(signIn.Hosts(), tabs))
}

// origins lists where the site may keep localStorage, since Chrome does not say.
func (s carriedSite) origins(cookieHosts []string, tabs []cdp.OpenTab) (origins []string) {
	scheme := "https://"
	if ip, err := netip.ParseAddr(s.host); s.host == "localhost" || err == nil && ip.IsLoopback() {
		scheme = "http://"
	}
	for _, host := range append(cookieHosts, s.host, "www."+s.host) {
		if strings.Contains(host, ":") && !strings.HasPrefix(host, "[") {
			host = "[" + host + "]"
		}
		origins = append(origins, scheme+strings.TrimSuffix(host+":"+s.port, ":"))
	}
	for _, tab := range tabs {
		if address, err := url.Parse(tab.URL); err == nil && (s.port == "" || s.port == address.Port()) {
			origins = append(origins, address.Scheme+"://"+address.Host)
		}
	}
	slices.Sort(origins)
	return slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return !s.Covers(origin) })
}
