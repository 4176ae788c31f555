package paths

import (
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// outputWords, alone or as a part of its name, mark a directory that a tool fills.
const outputWords = `build builds dist out output outputs obj bin target gen generated autogen codegen coverage htmlcov
	tmp temp cache pycache snapshots mocks stubs pb proto protos vendor venv node_modules site-packages next nuxt tox
	compiled esm cjs scratch`

// IsOutput reports whether a relative path, or a pattern, leads through a directory that a tool fills.
func IsOutput(relative string) bool {
	for dir := range strings.SplitSeq(strings.ToLower(relative), "/") {
		if wordlist.Has(outputWords, dir) {
			return true
		}
		for word := range strings.FieldsFuncSeq(dir, func(c rune) bool { return strings.ContainsRune("._-*", c) }) {
			if wordlist.Has(outputWords, word) {
				return true
			}
		}
	}
	return false
}
