package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"errand/internal/modeltest"
)

func TestKeyGoesOnlyToItsOwnAddress(t *testing.T) {
	const here, elsewhere, saved, env = "SERVER", "ELSEWHERE", "saved-key", "env-key"
	for _, provider := range hosted {
		for _, variable := range services[provider].keyVariables {
			for name, c := range map[string]struct{ address, key, envAddress, want string }{
				"settings":                              {address: here, key: saved, want: saved},
				"environment":                           {envAddress: here, want: env},
				"same address in both":                  {address: here, envAddress: here, want: env},
				"the provider's key in the environment": {address: here},
				"another's key in the environment":      {address: here, envAddress: elsewhere},
				"the provider's key in settings":        {key: saved, envAddress: here, want: env},
			} {
				t.Run(variable+"/"+name, func(t *testing.T) {
					server, other := modeltest.Start(t, modeltest.Always(fine)), modeltest.Start(t, nil)
					fill := strings.NewReplacer(here, configFor(provider, server).BaseURL, elsewhere, other.URL).Replace
					t.Setenv(AddressVariable(provider), fill(c.envAddress))
					t.Setenv(variable, env)
					t.Setenv(strings.ToUpper(provider)+"_CUSTOM_HEADERS", "X-Private: 1")
					if _, err := ask(t.Context(), Config{Provider: provider, Name: modeltest.Name, BaseURL: fill(c.address), APIKey: c.key}); err != nil {
						t.Fatal(err)
					}
					got := fmt.Sprint(server.Requests()[0].Header)
					for _, key := range []string{saved, env, "X-Private"} {
						if strings.Contains(got, key) != (key == c.want) || len(other.Requests()) > 0 {
							t.Errorf("the server got %v", got)
						}
					}
				})
			}
		}
	}
}

func TestNothingFollowsARedirectToAnotherAddress(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		other := modeltest.Start(t, modeltest.Always(fine))
		mover := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
		}))
		defer mover.Close()
		config := configFor(provider, other)
		config.BaseURL = strings.Replace(config.BaseURL, other.URL, mover.URL, 1)
		_, err := ask(t.Context(), config)
		wantProblem(t, err, CodeUnreachable)
		if len(other.Requests()) > 0 {
			t.Errorf("the other address got %v", other.Requests()[0].Header)
		}
	})
}

func TestKeyProblems(t *testing.T) {
	for _, provider := range hosted {
		_, err := New(Config{Provider: provider, Name: "any"})
		wantProblem(t, err, CodeKey)

		server := modeltest.Start(t, modeltest.Always(modeltest.Reply{Status: 403, Text: "no access for " + testKey}))
		config := configFor(provider, server)
		_, err = ask(t.Context(), config)
		wantProblem(t, err, CodeFailed)
		server.RequireKey("another")
		for _, config.APIKey = range []string{testKey, "", testKey + "\nx"} {
			wantProblem(t, Check(t.Context(), config), CodeKey)
		}

		terse := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"error":"Unauthorized"}`, http.StatusUnauthorized)
		}))
		_, err = ask(t.Context(), Config{Provider: provider, Name: "any", BaseURL: terse.URL})
		wantProblem(t, err, CodeKey)
		terse.Close()
	}
}

func TestAnAddressMayEndInTheVersion(t *testing.T) {
	for provider, ending := range map[string]string{Anthropic: "/v1/", Gemini: "/v1beta"} {
		config := configFor(provider, modeltest.Start(t, nil))
		config.BaseURL += ending
		if err := Check(t.Context(), config); err != nil {
			t.Errorf("%s: %v", provider, err)
		}
	}
}
