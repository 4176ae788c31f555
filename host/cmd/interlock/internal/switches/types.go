package switches

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/jsonedit"
)

// shape is the type that an agent demands of a value in its settings. Keys that it does not list are not checked.
type shape struct {
	is       jsonedit.Type
	required bool
	// orNull says that null is taken for a value that was left out.
	orNull  bool
	members map[string]shape
	element *shape
}

func object(members map[string]shape) shape { return shape{is: jsonedit.Object, members: members} }

func listOf(element shape) shape { return shape{is: jsonedit.List, element: &element} }

// claudeShape has the common keys for which Claude Code 2.1.358 was seen to skip the whole file. It forgives a
// wrong type in others, such as "theme", and in the hooks of events that decide nothing.
func claudeShape() shape {
	text, flag, list := shape{is: jsonedit.String}, shape{is: jsonedit.Boolean}, shape{is: jsonedit.List}
	number := shape{is: jsonedit.Number}
	handlers := listOf(object(map[string]shape{
		"type":    {is: jsonedit.String, required: true},
		"command": text, "statusMessage": text, "if": text, "timeout": number, "async": flag,
	}))
	handlers.required = true
	groups := listOf(object(map[string]shape{"matcher": text, "hooks": handlers}))
	return object(map[string]shape{
		"hooks": object(map[string]shape{"PreToolUse": groups, "PermissionRequest": groups}),
		"permissions": object(map[string]shape{
			"allow": list, "ask": list, "deny": list, "additionalDirectories": list, "defaultMode": text,
		}),
		"sandbox":    object(map[string]shape{"enabled": flag}),
		"statusLine": object(map[string]shape{"command": text}),

		"attribution": object(nil), "autoMode": object(nil), "enabledPlugins": object(nil), "env": object(nil),
		"fileSuggestion": object(nil),

		"availableModels": list, "claudeMdExcludes": list, "companyAnnouncements": list,

		"$schema": text, "agent": text, "apiKeyHelper": text, "autoUpdatesChannel": text, "awsAuthRefresh": text,
		"awsCredentialExport": text, "language": text, "model": text, "otelHeadersHelper": text,
		"outputStyle": text, "plansDirectory": text,

		"alwaysThinkingEnabled": flag, "autoMemoryEnabled": flag, "disableAllHooks": flag,
		"enableAllProjectMcpServers": flag, "fastMode": flag, "includeCoAuthoredBy": flag,
		"includeGitInstructions": flag, "respectGitignore": flag, "skipDangerousModePermissionPrompt": flag,
		"spinnerTipsEnabled": flag, "verbose": flag,

		"cleanupPeriodDays": number,
	})
}

// codexShape is that of hooks.json, which Codex 0.177.3 skips for a fault in the hooks of any event that it knows.
func codexShape() shape {
	optionalText := shape{is: jsonedit.String, orNull: true}
	handlers := listOf(object(map[string]shape{
		"command": {is: jsonedit.String}, "statusMessage": optionalText, "timeout": {is: jsonedit.Number, orNull: true},
	}))
	groups := listOf(object(map[string]shape{"matcher": optionalText, "hooks": handlers}))
	return object(map[string]shape{"hooks": object(map[string]shape{
		"PreToolUse": groups, "PostToolUse": groups, "PermissionRequest": groups,
		"SessionStart": groups, "UserPromptSubmit": groups, "Stop": groups,
	})})
}

// fault describes the first value that does not fit, or is empty. name is the path that leads to value.
func (want shape) fault(value *jsonedit.Node, name string) string {
	switch found := value.Type(); {
	case value == nil && want.required:
		return fmt.Sprintf("%q is missing", name)
	case value == nil, found == jsonedit.Null && want.orNull:
		return ""
	case found != want.is:
		return fmt.Sprintf("%q must be %s, not %s", name, want.is, found)
	}
	for _, key := range slices.Sorted(maps.Keys(want.members)) {
		if fault := want.members[key].fault(value.Member(key), strings.TrimPrefix(name+"."+key, ".")); fault != "" {
			return fault
		}
	}
	if want.element == nil {
		return ""
	}
	for i, element := range value.Elements() {
		if fault := want.element.fault(element, fmt.Sprintf("%s[%d]", name, i)); fault != "" {
			return fault
		}
	}
	return ""
}

// stopIfMistyped reports a value for which the agent skips the file that holds the hook.
func (s *search) stopIfMistyped(want shape) {
	if fault := want.fault(s.readJSON(s.Path).get(), ""); fault != "" {
		s.stop(fmt.Sprintf("in %s, %s, so the agent skips the whole file", s.Path, fault), "correct that value")
	}
}
