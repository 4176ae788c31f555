package paths

import (
	"slices"

	"golang.org/x/text/unicode/norm"
)

// WithBothAccentForms adds the other spelling of each path that has an accent. Unicode writes "é" as
// one character or as two. macOS opens the same file for both, and nobody can see which they typed.
func WithBothAccentForms(list []string) []string {
	all := slices.Clip(list)
	for _, path := range list {
		for _, form := range [...]norm.Form{norm.NFC, norm.NFD} {
			if other := form.String(path); other != path {
				all = append(all, other)
			}
		}
	}
	return all
}
