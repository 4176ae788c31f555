package secrets

import "bytes"

// marker has the product's name, so that no other program's placeholder is taken for a mask.
const marker = "interlock-masked:"

// The kinds of the secrets that only a name gives away.
const (
	kindPassword   = "password"
	kindToken      = "token"
	kindKey        = "key"
	kindSecret     = "secret"
	kindCredential = "credential"
	kindCookie     = "cookie"
	kindPhrase     = "seed-phrase"
)

func isGeneral(kind string) bool {
	switch kind {
	case kindPassword, kindToken, kindKey, kindSecret, kindCredential, kindCookie:
		return true
	}
	return false
}

// Mask stands in for a secret of a kind. It needs no escaping in JSON.
func Mask(kind string) string { return "[" + marker + kind + "]" }

// HoldsMask does not look for the brackets, which a model escapes in a pattern and may drop in a URL.
func HoldsMask(text []byte) bool {
	for {
		_, after, found := bytes.Cut(text, []byte(marker))
		if !found || len(after) > 0 && (lowers|digits).has(after[0]) {
			return found
		}
		text = after
	}
}
