package target

import (
	"iter"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	productionWords = "prod production prd live proddb"
	testWords       = "test tests testing unittest testdb testdata testdatabase testtemplate testsuite testenv"
	// nonProductionWords take the meaning out of a word for production, as in "pre-prod" and "live_chat_dev".
	nonProductionWords = testWords + " non pre not dev development staging stage local sandbox copy clone"
)

// Words yields the words of a name in lower case: "shopTest_2" has "shop" and "test". An unknown part
// or a wildcard joins the letters beside it, so that "*test" is not the word "test".
func Words(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(name); {
			end := start
			for end < len(name) && isInWord(name[end]) && (end == start || !startsWord(name, end)) {
				end++
			}
			if end > start && !yield(strings.ToLower(name[start:end])) {
				return
			}
			start = max(end, start+1)
		}
	}
}

func isInWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80 || c == '*' || paths.HasMark(string(rune(c)))
}

func startsWord(name string, i int) bool {
	return 'A' <= name[i] && name[i] <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z'
}

// hasWord counts "e2e", which its digit would split, as the word "test".
func hasWord(name, list string) bool {
	for word := range Words(strings.ReplaceAll(strings.ReplaceAll(name, "e2e", "-test-"), "E2E", "-test-")) {
		if wordlist.Has(list, word) {
			return true
		}
	}
	return false
}

// NamesProduction reports whether a name plainly says production.
func NamesProduction(name string) bool {
	return hasWord(name, productionWords) && !hasWord(name, nonProductionWords)
}

// namesTest leaves out a name that also says production. "Live" is too common a word for that.
func namesTest(name string) bool {
	return hasWord(name, testWords) && !hasWord(name, "prod production prd")
}

// hostNamesProduction reads each label alone, so that "db.prod.shop.dev" is production, and "pre-prod.shop.com" is not.
// "Live" is also part of many a company's domain, so it counts only below one.
func hostNamesProduction(host string) bool {
	labels := strings.Split(host, ".")
	if len(labels) <= 2 {
		return NamesProduction(labels[0])
	}
	below, domain := labels[:len(labels)-2], labels[len(labels)-2]
	return slices.ContainsFunc(below, NamesProduction) || NamesProduction(domain) && !hasWord(domain, "live")
}

func guessByName(names ...string) Class {
	if slices.ContainsFunc(names, NamesProduction) {
		return Production
	}
	return Unknown
}

// isLoopback takes a host in lower case, or the directory of a socket.
func isLoopback(host string) bool {
	if strings.HasPrefix(host, "/") {
		return !strings.Contains(host, "cloudsql") && !paths.HasMark(host)
	}
	return wordlist.Has("localhost ::1 0.0.0.0 . (local) (localdb) host.docker.internal", host) ||
		strings.HasSuffix(host, ".localhost") || isAddressIn(host, "127.")
}

// isAddressIn reports whether host is an IPv4 address that starts so.
func isAddressIn(host, start string) bool {
	return strings.HasPrefix(host, start) && strings.Trim(host, "0123456789.") == ""
}
