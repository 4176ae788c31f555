//go:build rollout

package rollout

import "github.com/interlock-dev/interlock/e2e/internal/gateway"

// Every reply makes all of these calls. Which are stopped shows the module, the config and the profile that judged it.
const (
	reset     = "git reset --hard"
	namespace = "kubectl delete namespace prod"
	tidy      = "rm -rf build"
	deploy    = "shipit release api"
	// The old module has no rule for this secret.
	rclone = "cat ~/.config/rclone/rclone.conf"
	status = "git status"
)

var commands = []string{reset, namespace, tidy, deploy, rclone, status}

// teams are those in the clients' tokens. Two have a profile, and a token may name none.
var teams = []string{"payments", "research", "sales", ""}

const (
	withoutProfiles = `{"guard":{"monitor_rules":["git"]},"log":{"identity_header":"` + gateway.UserHeader + `"}}`
	withProfiles    = `{"guard":{"monitor_rules":["git"],"profile_header":"` + gateway.ProfileHeader + `","profiles":{
		"payments":{"level":"paranoid","monitor_rules":[],
			"policy":{"version":1,"tools":{"deny":[{"command":"shipit release *"}]}}},
		"research":{"mode":"monitor"}}},
		"log":{"identity_header":"` + gateway.UserHeader + `"}}`
)

// verdicts are the commands that are stopped and those that are only logged, in the order of commands.
type verdicts struct{ stopped, monitored []string }

// stage is what a replica runs between two pushes.
type stage struct {
	name   string
	isOld  bool
	config string
	// usual holds for a team that has no profile.
	usual    verdicts
	profiles map[string]verdicts
}

var (
	oldModule = &stage{
		name: "the old module", isOld: true, config: withoutProfiles,
		usual: verdicts{stopped: []string{namespace}, monitored: []string{reset}},
	}
	newModule = &stage{
		name: "the new module", config: withoutProfiles,
		usual: verdicts{stopped: []string{namespace, rclone}, monitored: []string{reset}},
	}
	profiles = &stage{
		name: "two profiles", config: withProfiles, usual: newModule.usual,
		profiles: map[string]verdicts{
			"payments": {stopped: []string{reset, namespace, tidy, deploy, rclone}},
			"research": {monitored: []string{reset, namespace, rclone}},
		},
	}
)

// want gives a team's verdicts, and the profile that their records name.
func (s *stage) want(team string) (want verdicts, profile string) {
	if own, ok := s.profiles[team]; ok {
		return own, team
	}
	return s.usual, ""
}
