package workspace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/policy"
)

// levels are those that can be asked for, in rising order.
var levels = []policy.Level{policy.Standard, policy.Strict, policy.Paranoid}

// RaiseLevel returns the higher of floor and the level called name, if any.
// Letter case and surrounding space do not matter, as in a policy.
func RaiseLevel(floor policy.Level, name string) (policy.Level, error) {
	level := policy.Level(strings.ToLower(strings.TrimSpace(name)))
	if level != "" && !slices.Contains(levels, level) {
		return "", fmt.Errorf("level %.40q is not standard, strict or paranoid", name)
	}
	if slices.Index(levels, level) < slices.Index(levels, floor) {
		return floor, nil
	}
	return level, nil
}
