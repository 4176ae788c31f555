// Package version names this build of Interlock, in the module and in the command alike.
package version

import "cmp"

// Linked is set by the linker. After a plain `go install`, the command sets it as it starts.
var Linked string

// String is the version, or "dev" for a build that was given none.
func String() string { return cmp.Or(Linked, "dev") }
