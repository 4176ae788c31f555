package gateway

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
	"github.com/interlock-dev/interlock/internal/rawjson"
	"github.com/interlock-dev/interlock/plugin/config"
)

// applyVariables writes what the safety variables ask for into the config. The
// module is not given them, and must still be as careful as a hook that is.
// level is the config's, raised by INTERLOCK_LEVEL.
func applyVariables(section *config.Guard, level policy.Level) error {
	var defaults *policy.Snapshot
	if defaults.Safety("", os.Getenv).Level == policy.Standard {
		return nil
	}
	section.Level = raised(string(level))
	if err := addSwitches(section); err != nil {
		return err
	}
	return raiseProfiles(section)
}

func raised(level string) string {
	var defaults *policy.Snapshot
	return string(defaults.Safety(policy.Level(level), levelVariablesOnly).Level)
}

// raiseProfiles is needed because a profile's level and policy take the place of those that the variables raised.
func raiseProfiles(section *config.Guard) error {
	section.Profiles = maps.Clone(section.Profiles)
	for name, profile := range section.Profiles {
		if profile.Level != "" {
			profile.Level = raised(profile.Level)
			section.Profiles[name] = profile
		}
		merged := section.WithProfile(name)
		want := merged.Snapshot().Safety(policy.Level(merged.Level), os.Getenv)
		if len(missingSwitches(merged, want)) > 0 || profile.HasPolicy() && section.Project != nil {
			return fmt.Errorf("the CC_SAFETY_NET variables cannot be applied to the profile %s: "+
				"unset them, and use safety.overrides in the policy", name)
		}
	}
	return nil
}

func addSwitches(section *config.Guard) error {
	before := section.Snapshot()
	want := before.Safety(policy.Level(section.Level), os.Getenv)
	if len(missingSwitches(section, want)) == 0 {
		return nil
	}
	// The project's overrides come last, as the variables do.
	project := *cmp.Or(section.Project, &config.Documents{})
	project.Policy = withOverrides(project.Policy, missingSwitches(section, want))
	edited := *section
	edited.Project = &project
	if len(missingSwitches(&edited, want)) == 0 && len(edited.Snapshot().Problems()) <= len(before.Problems()) {
		*section = edited
		return nil
	}
	// A faulty policy may take no overrides, and then the top level must stand in for them.
	if section.Level = string(policy.Paranoid); len(missingSwitches(section, want)) > 0 {
		return errors.New("the CC_SAFETY_NET variables cannot be applied to this policy: see `interlock policy check`")
	}
	return nil
}

func levelVariablesOnly(name string) string {
	if strings.HasSuffix(name, "_LEVEL") {
		return os.Getenv(name)
	}
	return ""
}

// missingSwitches lists the keys of safety.overrides that are wanted, and that the module would leave off.
func missingSwitches(section *config.Guard, want policy.Safety) (keys []string) {
	have := section.Snapshot().Safety(policy.Level(section.Level), nil)
	if want.FailClosed && !have.FailClosed {
		keys = append(keys, "fail_closed")
	}
	if want.ParanoidRM && !have.ParanoidRM {
		keys = append(keys, "paranoid_rm")
	}
	if want.ParanoidInterpreters && !have.ParanoidInterpreters {
		keys = append(keys, "paranoid_interpreters")
	}
	return keys
}

// withOverrides turns switches on in an inline policy. One that cannot be edited is returned as it is.
func withOverrides(inline json.RawMessage, keys []string) json.RawMessage {
	var text string
	if json.Unmarshal(inline, &text) != nil {
		text = cmp.Or(string(inline), `{"version":1}`)
	}
	document, err := jsonedit.Parse([]byte(text))
	if err != nil {
		return inline
	}
	for _, key := range keys {
		if document.Set([]string{"safety", "overrides", key}, "true") != nil {
			return inline
		}
	}
	return json.RawMessage(rawjson.Quote(string(document.Bytes())))
}
