package gateway

import (
	"cmp"
	"fmt"
	"os"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/gateway/local"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
	"github.com/interlock-dev/interlock/plugin/config"
)

// configFile is the config as its file has it, or the default one if there is no file.
type configFile struct {
	config config.Config
	// stamp is taken before the file is read, so that an edit during the read is noticed.
	stamp string
}

func (s configFile) takesPolicyFiles() bool {
	return s.config.Guard != nil && s.config.Guard.PolicyFiles
}

// settings is all that was read from disk, except the grants.
type settings struct {
	configFile configFile
	// config is what the module gets: the file's, with the flags and the policy files applied.
	config config.Config
	// snapshot is the policy in config. It is nil where each conversation gets its own.
	snapshot *policy.Snapshot
	// files are the policy files, whether or not the config takes them in.
	files policy.Sources
	// refused is what the machine's policy has taken out of the config.
	refused []string
	leftOut *local.LeftOut
}

// stamp changes when the config file or a policy file is edited.
func (o Options) stamp() string { return o.configStamp() + "\n" + o.Place.Stamp() }

func (o Options) configStamp() string {
	if o.ConfigFile == "" {
		return ""
	}
	info, err := os.Stat(o.ConfigFile)
	if err != nil {
		return err.Error()
	}
	if !info.Mode().IsRegular() { // A pipe can be read only once, so it is never reloaded.
		return ""
	}
	return fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())
}

func (o Options) load() (*settings, error) {
	if o.ConfigFile == "" {
		defaults := config.Config{Guard: &config.Guard{PolicyFiles: true}}
		if !o.UpstreamAnswersCheck {
			defaults.Safeguards.ActionSafety = &config.ActionSafety{Evaluator: config.EvaluatorGuard}
		}
		return o.complete(configFile{config: defaults})
	}
	stamp := o.configStamp()
	parsed, err := ReadConfig(o.ConfigFile)
	if err != nil {
		return nil, err
	}
	return o.complete(configFile{config: *parsed, stamp: stamp})
}

// complete adds what the module cannot read for itself: the policy files and the safety variables.
func (o Options) complete(from configFile) (*settings, error) {
	return o.completeWith(from, o.Place.Read())
}

func (o Options) completeWith(from configFile, files policy.Sources) (*settings, error) {
	s := &settings{configFile: from, config: from.config, files: files, leftOut: local.NewLeftOut(o.Notice)}
	o.overrideMasking(&s.config)
	if err := o.addJudge(&s.config); err != nil {
		return nil, err
	}
	// This asks about the machine's files alone. A snapshot would count a config's own guard.machine too.
	hasMachineFiles := policyfiles.HasMachinePolicy(files)
	if s.config.Guard == nil && hasMachineFiles {
		s.config.Guard = &config.Guard{}
	}
	if s.config.Guard == nil && o.AllowInChat != nil && *o.AllowInChat {
		return nil, fmt.Errorf("%s has no guard section, so --allow-in-chat has no block to lift", o.ConfigFile)
	}
	if s.config.Guard == nil {
		s.snapshot = guard.LoadPolicy(policy.Sources{})
		return s, nil
	}
	section := *s.config.Guard
	if o.AllowInChat != nil {
		section.AllowInChat = *o.AllowInChat
	}
	s.config.Guard = &section
	var inForce *policy.Snapshot
	switch {
	case !section.PolicyFiles:
		s.snapshot = inlineMachine(&section, files)
	case o.Local: // A local gateway reads them for each conversation. No project has a say in the mode.
		section.PolicyFiles, inForce = false, guard.LoadPolicy(files)
	default:
		s.snapshot = inlineFiles(&section, files)
	}
	section, s.refused = workspace.UnderMachine(section, cmp.Or(inForce, s.snapshot))
	if from.config.Guard != nil && from.config.Guard.Machine != nil && hasMachineFiles {
		s.refused = append(s.refused, "guard.machine")
	}
	level, err := workspace.RaiseLevel(policy.Level(section.Level), os.Getenv("INTERLOCK_LEVEL"))
	if err != nil {
		return nil, fmt.Errorf("INTERLOCK_LEVEL: %w", err)
	}
	if o.Local { // The guard reads the variables itself, as in the hook.
		return s, nil
	}
	return s, applyVariables(&section, level)
}
