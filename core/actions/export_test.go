package actions

import "testing"

// UseEngine points a search engine at another address until the test ends, and returns the real one.
func UseEngine(t *testing.T, name, address string) (was string) {
	was, engines[name] = engines[name], address
	t.Cleanup(func() { engines[name] = was })
	return was
}
