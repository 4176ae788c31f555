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
	if !found {
		return
	}
	// A password may hold an @ of its own. The host has none.
	host = host[:(anyByte &^ quotes).span(host)]
	if first, _, _ := strings.Cut(host, "/"); strings.ContainsAny(first, ".:") || strings.Contains(host, "?") {
		host = first
	}
	info = text[:len(info)+1+strings.LastIndexByte(host, '@')]
	user, secret, _ := strings.Cut(info, ":")
	port := digits.span(secret)
	if strings.ContainsAny(user, "/?#\"',[(") || strings.Contains(secret, `",`) || strings.Contains(secret, "',") ||
		port > 0 && port < len(secret) && isOneOf(secret[port], "/?#") && port <= 5 {
		return // The @ is further on, in a path or another string.
	}
	if len(user) >= 20 && wordBytes.hasAll(user) && isNoise(user) && !isPlaceholder(user) {
		s.add(i, i+len(user), kindToken)
	}
	s.userPassword(i, user, secret, kindURLPassword)
}

// userPassword takes the password of a "user:password" that starts at i.
func (s *scanner) userPassword(i int, user, secret, kind string) {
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
		s.userPassword(start, user, secret, kindURLPassword)
	}
}
