package cdp

import "golang.org/x/sys/windows/registry"

// forbidden reports whether an administrator has switched remote debugging off for this make of browser.
func (b brand) forbidden() bool {
	for _, root := range []registry.Key{registry.LOCAL_MACHINE, registry.CURRENT_USER} {
		key, err := registry.OpenKey(root, `SOFTWARE\Policies\`+b.registry, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		allowed, _, err := key.GetIntegerValue("RemoteDebuggingAllowed")
		_ = key.Close() // Nothing was written.
		if err == nil {
			return allowed == 0
		}
	}
	return false
}
