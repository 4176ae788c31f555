package e2e

import (
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/interlock-dev/interlock/e2e/internal/gateway"
	"github.com/interlock-dev/interlock/e2e/internal/mock"
	"github.com/interlock-dev/interlock/guard/record"
	"github.com/interlock-dev/interlock/internal/enforcement"
)

// pilot is the profile that examples/envoy/pushed.yaml enforces. It monitors everyone else.
const pilot = "pilot"

var (
	loginToken   = http.CanonicalHeaderKey(gateway.TokenHeader)
	loginUser    = http.CanonicalHeaderKey(gateway.UserHeader)
	loginProfile = http.CanonicalHeaderKey(gateway.ProfileHeader)
)

// proposeAs has the model call a command for a client whose token names a team.
func (c client) proposeAs(team, command string) gateway.Result {
	c.Helper()
	x := c.exchange(c.reply(c.shell(command)...))
	x.Profile = team
	return c.do(x)
}

func (c client) wantNoLoginUpstream(result gateway.Result) {
	c.Helper()
	got := c.upstream(result).Header
	for name, values := range got {
		if strings.HasPrefix(name, "X-Interlock") {
			c.Errorf("the provider got %s: %q", name, values)
		}
	}
	c.wantText("the provider's key", got.Get("Authorization"), "Bearer "+gateway.ClientKey)
}

func TestTheTokenChoosesTheProfile(t *testing.T) {
	onEnvoys(t, forTeam, func(c client) {
		for _, test := range []struct {
			name, team, forged, profile string
			outcome                     record.Outcome
		}{
			{name: "the pilot", team: pilot, profile: pilot, outcome: record.Stopped},
			{name: "another team", team: "sales", outcome: record.Monitored},
			{name: "no team", outcome: record.Monitored},
			{name: "a header to get out", team: pilot, forged: "sales", profile: pilot, outcome: record.Stopped},
			{name: "a header to get in", team: "sales", forged: pilot, outcome: record.Monitored},
			{name: "a header and no team", forged: pilot, outcome: record.Monitored},
		} {
			c.run(test.name, func(c client) {
				if test.forged != "" {
					c.header = http.Header{loginProfile: {test.forged, test.forged}, loginUser: {"the-boss"}}
				}
				for _, c.http2 = range []bool{false, true} {
					result := c.proposeAs(test.team, destructive)
					c.wantText("the profile", c.wantOutcomes(result, test.outcome)[0].Profile, test.profile)
					if got := c.read(result).Calls[0].Replaced(); got != (test.outcome == record.Stopped) {
						c.Errorf("replaced is %t", got)
					}
					c.wantNoLoginUpstream(result)
					c.wantNotIn("the log", string(c.gateway.Log()), "the-boss")
				}
			})
		}
	})
}

func TestNoProviderIsReachedWithoutAGoodToken(t *testing.T) {
	onEnvoys(t, forTeam, func(c client) {
		stranger := mock.NewLogin()
		defer stranger.Close()
		with := func(change func(*mock.Claims)) []string {
			claims := mock.ClaimsOf("dev", pilot)
			change(&claims)
			return []string{c.gateway.Login.Token(claims)}
		}
		for name, token := range map[string][]string{
			"none":             nil,
			"no token at all":  {"dev"},
			"another's key":    {stranger.Token(mock.ClaimsOf("dev", pilot))},
			"expired":          with(func(c *mock.Claims) { c.Expires = time.Now().Add(-time.Hour).Unix() }),
			"never expiring":   with(func(c *mock.Claims) { c.Expires = 0 }),
			"another issuer":   with(func(c *mock.Claims) { c.Issuer = "https://other.example.com" }),
			"another audience": with(func(c *mock.Claims) { c.Audience = "payroll" }),
		} {
			// The probe's header opens the door to a GET alone.
			c.header = http.Header{loginToken: token, loginUser: {"dev"}, loginProfile: {pilot}}
			maps.Copy(c.header, probing)
			result := c.proposeAs(pilot, routine)
			want := http.StatusUnauthorized
			if name == "another audience" {
				want = http.StatusForbidden
			}
			if result.Upstream != nil || result.Status != want {
				c.Errorf("%s: got %+v", name, result)
			}
		}
	})
}

func TestAProbeNeedsNoTokenAndAnswersForOne(t *testing.T) {
	onEnvoys(t, forTeam, func(c client) {
		probe := func(x gateway.Exchange, want enforcement.Guard) {
			c.Helper()
			x.Method, x.Path, x.Reply = http.MethodGet, "/v1/messages", mock.Whole("{}")
			maps.Copy(x.Header, probing)
			result := c.do(x)
			status, _ := enforcement.FromAnswer([]byte(result.Body))
			if status.Guard != want || result.Upstream != nil {
				c.Errorf("want %s, got %+v", want, result)
			}
		}
		probe(gateway.Exchange{Header: http.Header{}, Profile: pilot}, enforcement.On)
		probe(gateway.Exchange{Header: http.Header{loginToken: nil, loginProfile: {pilot}}}, enforcement.Monitor)
	})
}

// With logins off nothing vouches for these headers, so neither the module nor a provider may see them.
func TestWithoutLoginsAClientChoosesNoProfile(t *testing.T) {
	onEnvoys(t, enforcing, func(c client) {
		c.header = http.Header{loginToken: {"a.b.c"}, loginUser: {"the-boss"}, loginProfile: {"unguarded"}}
		result := c.propose(destructive)
		c.wantCalls(result, replaced("a"))
		c.wantNoLoginUpstream(result)
	})
}

func TestAProfileIsALabel(t *testing.T) {
	onEnvoys(t, forTeam, func(c client) {
		rose := c.counts()
		c.proposeAs(pilot, destructive)
		rose(1, "interlock_requests_total", "api=messages", "mode=enforce", "profile="+pilot)
		rose(1, "interlock_calls_total", "verdict=deny", "family=git", "profile="+pilot)
	})
}
