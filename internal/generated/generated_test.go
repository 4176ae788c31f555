package generated

import "testing"

func TestIs(t *testing.T) {
	const never = Ignored + 1
	// Each path has the first status at which it counts as generated.
	for path, from := range map[string]Status{
		"web/node_modules/": NotIgnored, "src/__pycache__/a.cpython-312.pyc": NotIgnored, "docs/.DS_Store": NotIgnored,
		"shop.egg-info/PKG-INFO": NotIgnored,
		"dist/":                  Unknown, "Build/app.js": Unknown, "debug.log": Unknown, "src/venv/create.py": Unknown,
		"bin/": Ignored, "api/tmp/": Ignored,
		"bin/users.db": never, "build": never, ".env.test": never, "dist/.env": never, "outputs/": never,
	} {
		for _, status := range []Status{NotIgnored, Unknown, Ignored} {
			if got := Is(path, status); got != (status >= from) {
				t.Errorf("%s with status %d: got %t", path, status, got)
			}
		}
	}
}
