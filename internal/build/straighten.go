package build

import (
	"fmt"
	"log"
	"os"

	"github.com/interlock-dev/interlock/internal/build/jumps"
)

// jumpsVariable, set to "off", keeps the module as the compiler made it. It is
// a variable so that it reaches the build, the release and the tests alike.
const jumpsVariable = "INTERLOCK_JUMPS"

// straighten rewrites the jumps of a module that goVersion compiled. That only
// makes the module faster and smaller, so in any doubt it says why and returns it unchanged.
func straighten(module []byte, goVersion string) []byte {
	skip := func(why string) []byte {
		log.Printf("the module's jumps are not rewritten, so it will be slower and larger: %s", why)
		return module
	}
	if os.Getenv(jumpsVariable) == "off" {
		return skip(jumpsVariable + " is off")
	}
	if !jumps.Supports(goVersion) {
		return skip(fmt.Sprintf("the rewrite has not been checked against %s", goVersion))
	}
	rewritten, err := jumps.Straighten(module)
	if err != nil {
		return skip(err.Error())
	}
	return rewritten
}
