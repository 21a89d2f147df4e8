package runner

import (
	"testing"

	"errand/core/guard"
	"errand/core/script"
	"errand/storage"
)

func TestTheNarrowestKeptSecretIsTyped(t *testing.T) {
	mockKeychain(t)
	r := open(t, Config{})
	for _, site := range []string{"bank.example", "staff.bank.example", "https://bank.example"} {
		_, err := r.KeepSecret(t.Context(), SecretRequest{Name: "password", Site: site, Value: "for " + site})
		check(t, err)
	}
	kept, err := r.keptSecrets(t.Context())
	check(t, err)
	g := guard.New(guard.Options{})
	for _, secret := range kept {
		g.AddSecret(secret)
	}
	for origin, want := range map[string]string{
		"https://bank.example": "for https://bank.example", "https://staff.bank.example": "for staff.bank.example",
		"https://shop.bank.example": "for bank.example", "http://bank.example": "", "https://evilbank.example": "",
	} {
		if typed, _ := g.Reveal("password", origin); typed.Value != want {
			t.Errorf("%s gets %q", origin, typed.Value)
		}
	}
}

func TestAKeptSecretSuppliesOnlyAVariableOfItsNameAndSite(t *testing.T) {
	mockKeychain(t)
	r := open(t, Config{})
	automation := &script.Automation{Version: script.Version, Steps: []script.Step{{Action: script.GoBack}}}
	for name, site := range map[string]string{"fits": "https://my.bank.example", "plain": "http://bank.example", "far": "https://shop.example"} {
		_, err := r.KeepSecret(t.Context(), SecretRequest{Name: name, Site: "bank.example", Value: "a value"})
		check(t, err)
		automation.Variables = append(automation.Variables, script.Variable{Name: name, Secret: true, Site: site})
	}
	automation.Variables = append(automation.Variables, script.Variable{Name: "unkept", Secret: true, Site: "https://bank.example"})
	file, err := automation.Encode()
	check(t, err)
	id, err := r.store.AddAutomation(storage.Automation{Name: "Pay", Script: file}, 0)
	check(t, err)

	noKeychain(t)
	view, err := open(t, r.config).Automation(id)
	check(t, err)
	for _, v := range view.Variables {
		if v.Supplied != (v.Name == "fits") {
			t.Errorf("%+v", v)
		}
	}
}
