package exchange

import (
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/interlock-dev/interlock/internal/platform"
	"github.com/interlock-dev/interlock/internal/redact"
)

const (
	// A client chooses its paths, so only so many are named, and only so much of each.
	maxOtherPaths = 64
	maxOtherPath  = 200

	shortestToken = 20
)

// otherPosts remembers the paths of POSTs that speak no known API. One of them may be a model's, and the
// operator should be able to find that out.
type otherPosts struct {
	mu    sync.Mutex
	named map[string]bool
}

// note counts a POST, and names its path the first time.
func (o *otherPosts) note(host platform.Host, target string) {
	host.Count("interlock_other_posts_total")
	// The query is left out because it may hold a key.
	p, _, _ := strings.Cut(target, "?")
	p = withoutTokens(redact.Excerpt(p, maxOtherPath))
	isNew, isLast := o.add(p)
	// Each worker of a proxy has its own list.
	if !isNew || !host.Claim("interlock.post."+p) {
		return
	}
	level := platform.Warn
	if isHousekeeping(normalise(target)) {
		level = platform.Info
	}
	host.Log(level, "POST "+strconv.Quote(p)+" is no model API that Interlock knows, and passes unchecked")
	if isLast {
		host.Log(platform.Warn, "further POSTs that pass unchecked are counted, but not named")
	}
}

// withoutTokens masks the parts of a path that look like a key or an id.
func withoutTokens(p string) string {
	isBoundary := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	for part := range strings.FieldsFuncSeq(p, isBoundary) {
		if len(part) >= shortestToken && strings.ContainsAny(part, "0123456789") {
			p = strings.Replace(p, part, redact.Mask, 1)
		}
	}
	return p
}

func (o *otherPosts) add(p string) (isNew, isLast bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.named[p] || len(o.named) == maxOtherPaths {
		return false, false
	}
	if o.named == nil {
		o.named = map[string]bool{}
	}
	o.named[p] = true
	return true, len(o.named) == maxOtherPaths
}

// isHousekeeping knows the requests that agents make beside their model calls in every session. A warning
// about those would teach people to overlook the warning.
func isHousekeeping(p string) bool {
	return strings.Contains(p, "/v1internal:") || countsTokens(p) ||
		endsInAny(p, "/responses/compact", "/api/show", "/event_logging/batch")
}
