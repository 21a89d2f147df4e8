package vault

import (
	"encoding/base32"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"errand/core/problem"
)

// shortestSeed is 80 bits, in base32. Anything shorter is a code or a password in the wrong box.
const shortestSeed = 16

var (
	errNotSeed = problem.New(problem.BadInput, "That is not a set-up key for one-time codes.",
		"Copy the key that the site shows beside its QR code (16 or more letters and digits from 2 to 7), or its otpauth:// address. A code itself cannot be kept.")
	errOddSeed = problem.New(problem.BadInput, "Errand cannot make the kind of one-time code that this address asks for.",
		"Use the site's time-based codes (TOTP) of 6 to 8 digits.")

	// seedSettings are the parts of an address that change its codes.
	seedSettings = map[string]*regexp.Regexp{
		"algorithm": regexp.MustCompile(`^SHA(1|256|512)$`),
		"digits":    regexp.MustCompile(`^[678]$`),
		"period":    regexp.MustCompile(`^[1-9]\d{0,3}$`),
	}
)

// isSeed follows browser-use, where the end of a secret's name says so.
func isSeed(e Entry) bool { return isAddress(e.Value) || strings.HasSuffix(e.Name, "bu_2fa_code") }

func isAddress(written string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(written)), "otpauth:")
}

// parseSeed turns a key as sites show it, or an address, into an address that holds only what codes depend on.
func parseSeed(written string) (string, error) {
	kept := url.Values{}
	if isAddress(written) {
		address, err := url.Parse(strings.TrimSpace(written))
		if err != nil {
			return "", errNotSeed
		}
		given, err := url.ParseQuery(address.RawQuery)
		if err != nil {
			return "", errNotSeed
		}
		if !strings.EqualFold(address.Host, "totp") || given.Get("encoder") != "" {
			return "", errOddSeed
		}
		for name, valid := range seedSettings {
			if value := strings.ToUpper(given.Get(name)); valid.MatchString(value) {
				kept.Set(name, value)
			} else if value != "" {
				return "", errOddSeed
			}
		}
		written = given.Get("secret")
	}
	groups := strings.FieldsFunc(written, func(r rune) bool { return unicode.IsSpace(r) || r == '-' })
	seed := strings.TrimRight(strings.ToUpper(strings.Join(groups, "")), "=")
	// Only with its padding is a key that lacks a character refused.
	if _, err := base32.StdEncoding.DecodeString(seed + strings.Repeat("=", -len(seed)&7)); err != nil || len(seed) < shortestSeed {
		return "", errNotSeed
	}
	kept.Set("secret", seed)
	return "otpauth://totp/Errand?" + kept.Encode(), nil
}
