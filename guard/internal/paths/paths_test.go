package paths

import "testing"

func TestAbsAndClass(t *testing.T) {
	posix := New(Config{Workspace: "/home/ann/shop/", Home: "/home/ann", Trusted: []string{"~/lib"}})
	mac := New(Config{Workspace: "/Users/ann/shop", Home: "/Users/ann", CaseInsensitive: true})
	windows := New(Config{Workspace: `C:\Users\Ann\shop`, Home: `C:\Users\Ann`})
	unknown := New(Config{Workspace: "relative"})
	for _, c := range []struct {
		resolver   *Resolver
		typed, abs string
		class      Class
	}{
		{resolver: &posix, typed: "a/../b/", abs: "/home/ann/shop/b", class: Inside},
		{resolver: &posix, typed: ".", abs: "/home/ann/shop", class: Workspace},
		{resolver: &posix, typed: "../shopping", abs: "/home/ann/shopping", class: Outside},
		{resolver: &posix, typed: "../SHOP", abs: "/home/ann/SHOP", class: Outside},
		{resolver: &posix, typed: "${HOME}/lib/x", abs: "/home/ann/lib/x", class: Inside},
		{resolver: &posix, typed: "~/", abs: "/home/ann", class: Home},
		{resolver: &posix, typed: "//tmp/..", abs: "/", class: Root},
		{resolver: &posix, typed: "/tmp/", abs: "/tmp", class: TempRoot},
		{resolver: &posix, typed: "/var/tmp/x", abs: "/var/tmp/x", class: Temp},
		{resolver: &posix, typed: Variable + "/x", abs: "/" + Variable + "/x", class: Unresolved},
		{resolver: &posix, typed: "a/" + Output + "/../b", abs: UnknownDir + "/b", class: Unresolved},
		{resolver: &mac, typed: "/users/ANN/Shop/x", abs: "/users/ANN/Shop/x", class: Inside},
		{resolver: &windows, typed: `src\a`, abs: "C:/Users/Ann/shop/src/a", class: Inside},
		{resolver: &windows, typed: "/c/users/ann", abs: "C:/users/ann", class: Home},
		{resolver: &windows, typed: `\\?\d:\`, abs: "D:/", class: Root},
		{
			resolver: &windows,
			typed:    `%USERPROFILE%\AppData\Local\Temp\x`,
			abs:      "C:/Users/Ann/AppData/Local/Temp/x",
			class:    Temp,
		},
		{resolver: &unknown, typed: "a", abs: unknownWorkspace + "/a", class: Inside},
		{resolver: &unknown, typed: "/Users/bob", abs: "/Users/bob", class: Home},
		{resolver: &unknown, typed: `C:\Users\bob`, abs: "C:/Users/bob", class: Home},
	} {
		abs := c.resolver.Abs(c.resolver.Workspace, c.typed)
		if abs != c.abs || c.resolver.Class(abs) != c.class {
			t.Errorf("%q: got %q, class %d; want %q, class %d", c.typed, abs, c.resolver.Class(abs), c.abs, c.class)
		}
	}
}
