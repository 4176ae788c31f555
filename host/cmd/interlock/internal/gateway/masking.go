package gateway

import (
	"cmp"
	"maps"
	"slices"

	"github.com/interlock-dev/interlock/plugin/config"
)

// overrideMasking applies Options.MaskSecrets to a config, without changing the section that its file gave.
func (o Options) overrideMasking(c *config.Config) {
	switch {
	case o.MaskSecrets == nil:
	case *o.MaskSecrets:
		section := *cmp.Or(c.Secrets, &config.Secrets{})
		section.Mask = cmp.Or(section.Mask, config.MaskV1)
		c.Secrets = &section
	default:
		c.Secrets = nil
	}
}

// maskingWarning is empty unless a reload changes the masks. A client resends its history, so old results
// then reach the provider with other bytes than those that it cached and signed.
func maskingWarning(before, after *config.Secrets) string {
	const cost = "open conversations lose their prompt cache, and may have their thinking refused"
	was, is := cmp.Or(before, &config.Secrets{}), cmp.Or(after, &config.Secrets{})
	switch {
	case was.Mask == "" && is.Mask == "":
		return ""
	case was.Mask == "":
		return "secrets are now masked: " + cost
	case is.Mask == "":
		return "secrets are no longer masked, even in earlier tool results: " + cost
	case was.Mask != is.Mask || !maps.Equal(was.Patterns, is.Patterns) || !sameValues(was.Exempt, is.Exempt):
		return "the patterns or exemptions of secrets have changed: " + cost
	}
	return ""
}

func sameValues(a, b []string) bool {
	set := func(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
	return slices.Equal(set(a), set(b))
}
