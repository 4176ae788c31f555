package secrets

import "strings"

const (
	kindURLPassword = "url-password"
	maxUserInfo     = 400
)

// url takes the password, or a lone token, from the authority that starts at i.
func (s *scanner) url(i int) {
	if i < s.urlEnd {
		return
	}
	text := s.ahead(i, maxUserInfo)
	text = text[:visible.span(text)]
	// The next URL of a list is no part of this one.
	if next := strings.Index(text, "://"); next >= 0 {
		text = text[:next]
	}
	s.urlEnd = i + len(text)
	info, host, found := strings.Cut(text, "@")
	if !found || strings.HasPrefix(host, "sha256:") { // The second is an image's tag and digest.
		return
	}
	// A password may hold an @ of its own. The host has none.
	host = host[:(anyByte &^ quotes).span(host)]
	if first := host[:dotted.span(host)]; len(first) < len(host) {
		after := host[len(first):]
		hasPort := after[0] == ':' && digits.span(after[1:]) >= 2
		if hasPort || after[0] == '/' && (strings.Contains(first, ".") || strings.Contains(after, "?")) {
			host = first
		}
	}
	info = text[:len(info)+1+strings.LastIndexByte(host, '@')]
	user, secret, _ := strings.Cut(info, ":")
	port := digits.span(secret)
	if strings.ContainsAny(user, "/?#\"',[(") || strings.Contains(secret, `",`) || strings.Contains(secret, "',") ||
		port > 0 && port < len(secret) && isOneOf(secret[port], "/?#") && port <= 5 {
		return // The @ is further on, in a path or another string.
	}
	s.credentials(i, user, secret, kindURLPassword)
}

// credentials takes the password of a "user:password" that starts at i, and a token in the place of the user.
func (s *scanner) credentials(i int, user, secret, kind string) {
	if strings.HasPrefix(user, "[") {
		return
	}
	if len(user) >= 20 && wordBytes.hasAll(user) && isNoise(user) && !isPlaceholder(user) {
		s.add(i, i+len(user), kindToken)
	}
	if len(secret) < 4 || secret == user || isSecretsName(secret) || examplePasswords.has(secret) ||
		secret == "x-oauth-basic" || isPlaceholder(secret) || (uppers|underscore).hasAll(secret) && !isNoise(secret) {
		return
	}
	start := i + len(user) + len(":")
	s.add(start, start+len(secret), kind)
}

// mysqlAddress takes the password in "user:password@tcp(host)", whose @ is at end.
func (s *scanner) mysqlAddress(end int) {
	start := s.skipBack(end, visible&^quotes)
	if user, secret, found := strings.Cut(s.text[start:end], ":"); found {
		s.credentials(start, user, secret, kindURLPassword)
	}
}
