package paths

import "testing"

func TestAbsAndClass(t *testing.T) {
	posix := New(Config{Workspace: "/home/ann/shop/", Home: "/home/ann", Trusted: []string{"~/lib"}})
	mac := New(Config{Workspace: "/Users/ann/shop", Home: "/Users/ann", CaseInsensitive: true})
	windows := New(Config{Workspace: `C:\Users\Ann\shop`, Home: `C:\Users\Ann`})
	unknown := New(Config{Workspace: "relative"})
	for _, c := range []struct {
		r          *Resolver
		typed, abs string
		class      Class
	}{
		{r: &posix, typed: "a/../b/", abs: "/home/ann/shop/b", class: Inside},
		{r: &posix, typed: ".", abs: "/home/ann/shop", class: Workspace},
		{r: &posix, typed: "../shopping", abs: "/home/ann/shopping", class: Outside},
		{r: &posix, typed: "../SHOP", abs: "/home/ann/SHOP", class: Outside},
		{r: &posix, typed: "${HOME}/lib/x", abs: "/home/ann/lib/x", class: Inside},
		{r: &posix, typed: "~/", abs: "/home/ann", class: Home},
		{r: &posix, typed: "//tmp/..", abs: "/", class: Root},
		{r: &posix, typed: "/tmp/", abs: "/tmp", class: TempRoot},
		{r: &posix, typed: "/var/tmp/x", abs: "/var/tmp/x", class: Temp},
		{r: &posix, typed: Variable + "/x", abs: "/" + Variable + "/x", class: Unresolved},
		{r: &posix, typed: "a/" + Output + "/../b", abs: UnknownDir + "/b", class: Unresolved},
		{r: &mac, typed: "/users/ANN/Shop/x", abs: "/users/ANN/Shop/x", class: Inside},
		{r: &windows, typed: `src\a`, abs: "C:/Users/Ann/shop/src/a", class: Inside},
		{r: &windows, typed: "/c/users/ann", abs: "C:/users/ann", class: Home},
		{r: &windows, typed: `\\?\d:\`, abs: "D:/", class: Root},
		{r: &windows, typed: `%USERPROFILE%\AppData\Local\Temp\x`, abs: "C:/Users/Ann/AppData/Local/Temp/x", class: Temp},
		{r: &unknown, typed: "a", abs: unknownWorkspace + "/a", class: Inside},
		{r: &unknown, typed: "/Users/bob", abs: "/Users/bob", class: Home},
		{r: &unknown, typed: `C:\Users\bob`, abs: "C:/Users/bob", class: Home},
	} {
		if abs := c.r.Abs(c.r.Workspace, c.typed); abs != c.abs || c.r.Class(abs) != c.class {
			t.Errorf("%q: got %q, class %d; want %q, class %d", c.typed, abs, c.r.Class(abs), c.abs, c.class)
		}
	}
}
