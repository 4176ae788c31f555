package redact

import "strings"

var keyPrefixes = [...]string{
	"sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_",
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-",
	"xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-", "xai-", "gsk_", "hf_", "pplx-", "r8_",
	"npm_", "pypi-", "dckr_pat_", "dop_v1_", "shpat_", "sbp_", "lin_api_", "tskey-",
	"AIza", "GOCSPX-", "AGE-SECRET-KEY-",
}

// isKnownKey matches the commonest keys that vendors mark with a prefix, even if one is cut short. Package
// secrets knows many more, but only at their full length.
func isKnownKey(word string) bool {
	if len(word) < 16 {
		return false
	}
	if len(word) == 20 && (strings.HasPrefix(word, "AKIA") || strings.HasPrefix(word, "ASIA")) {
		return !has(word, func(c byte) bool { return !isUpper(c) && !isDigit(c) })
	}
	for _, prefix := range keyPrefixes {
		if word[0] == prefix[0] && strings.HasPrefix(word, prefix) {
			body := word[len(prefix):]
			return isGenerated(word) || has(body, isDigit) && has(body, isUpper) ||
				len(body) >= 16 && !strings.ContainsAny(body, "-_")
		}
	}
	return false
}

// dottedEnd extends a token over its further segments, of which a JWT has two
// or four. A short one is a file's extension.
func (s *scanner) dottedEnd(end int) int {
	for range 4 {
		if s.at(end) != '.' {
			break
		}
		next := s.skip(end+1, isWordByte)
		if next-end <= 6 {
			break
		}
		end = next
	}
	return end
}

// userInfo hides the password, or a lone token, in the authority that starts at i.
func (s *scanner) userInfo(i int) {
	end := s.skip(i, func(c byte) bool { return c > ' ' && !isQuote(c) && c != '/' && c != '\\' })
	at := strings.LastIndexByte(s.text[i:end], '@')
	if at < 0 && s.truncated && end == len(s.text) {
		at = end - i
	}
	if at < 0 {
		return
	}
	info := s.text[i : i+at]
	user, _, hasPassword := strings.Cut(info, ":")
	// In "host:80?to=a@b" and "host#:x@b" the host comes first.
	if strings.ContainsAny(user, "?#") || strings.Contains(info, "?") && strings.Contains(info, "=") {
		return
	}
	if isGenerated(user) && !strings.Contains(user, ".") && s.skip(i, isInert) >= i+len(user) {
		s.hide(i, i+len(user))
	}
	if hasPassword {
		s.hideQuoted(i+len(user)+1, i+at, strong, false)
	}
}

// privateKey hides the base64 lines of the PEM block whose label starts at i.
// It stops at the first line that is anything else.
func (s *scanner) privateKey(i int) {
	end := s.skip(i, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
	if !strings.Contains(s.text[i:end], "PRIVATE KEY") {
		return
	}
	first, last := 0, 0
	for i = s.skip(end, func(c byte) bool { return c == '-' }); ; i = end {
		i = s.skipLineBreaks(i)
		end = s.skip(i, func(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' })
		line := s.text[i:end]
		if first == 0 && (line == "Proc" || line == "DEK" || line == "Version" || line == "Comment") {
			end = s.skip(end, func(c byte) bool { return isWordByte(c) || c == ':' || c == ',' || c == ' ' })
			continue
		}
		if !isKeyLine(line) && (first == 0 || !strings.HasSuffix(line, "=") && !isScrambled(line)) {
			break
		}
		if first == 0 {
			first = i
		}
		last = end
	}
	s.hide(first, last)
}

func isKeyLine(line string) bool {
	return len(line) >= 16 && has(line, isUpper) &&
		(isGenerated(line) || strings.Contains(line, "+") || len(line) >= 64 || line[0] == 'M')
}

// skipLineBreaks steps over white space, real or escaped.
func (s *scanner) skipLineBreaks(i int) int {
	for {
		switch c := s.at(i); {
		case c == '\n' || c == '\r' || isBlank(c):
			i++
		case c == '\\' && (s.at(i+1) == 'n' || s.at(i+1) == 'r'):
			i += 2
		default:
			return i
		}
	}
}
