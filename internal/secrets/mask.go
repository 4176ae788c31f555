package secrets

import (
	"bytes"
	"strings"
)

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

// HoldsMask allows for what a model does to a mask in a pattern or a URL: it escapes the signs, or drops the brackets.
func HoldsMask(text []byte) bool {
	for {
		_, after, found := bytes.Cut(text, []byte(marker[:len(marker)-len(":")]))
		if !found {
			return false
		}
		rest := strings.TrimLeft(string(after[:min(len(after), maxBackslashes)]), `\`)
		for _, colon := range [...]string{":", "%3a"} {
			if startsWith(rest, colon) && len(rest) > len(colon) && (lowers | digits).has(rest[len(colon)]) {
				return true
			}
		}
		text = after
	}
}
