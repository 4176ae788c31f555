package install

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/hook"
	"github.com/interlock-dev/interlock/host/cmd/interlock/internal/workspace"
	"github.com/interlock-dev/interlock/internal/policyfiles"
)

// An agent must not be able to undo what install did. The paths come from the
// disk, and not from the table, so this holds wherever install really writes.
func TestWhatInstallWritesIsProtected(t *testing.T) {
	for _, agent := range hook.Agents() {
		for _, scope := range []string{"user", "moved", "project"} {
			t.Run(agent+"/"+scope, func(t *testing.T) {
				root := must(filepath.EvalSymlinks(t.TempDir()))
				place := policyfiles.Place{Home: root + "/home", Project: root + "/home/app"}
				must(0, os.MkdirAll(place.Project, 0o755))
				target, top := policyfiles.Place{Home: place.Home}, place.Home
				setVariable(t, agent, "")
				switch scope {
				case "moved":
					if top = root; !setVariable(t, agent, root+"/state/agent") {
						return
					}
				case "project":
					target, top = place, place.Project
				}
				r, err := Locate(agent, program, target)
				if err != nil && scope == "project" {
					return
				}
				must(r.Install())

				withDisk := workspace.Open(place, place.Project).Env
				withoutDisk := withDisk
				withoutDisk.Disk = nil
				for _, call := range waysToUndo(onlyFile(t, root), top) {
					wantLocked(t, call, withDisk)
					wantLocked(t, call, withoutDisk)
				}
			})
		}
	}
}

func onlyFile(t *testing.T, root string) string {
	var files []string
	must(0, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	if len(files) != 1 {
		t.Fatalf("install wrote %q", files)
	}
	return files[0]
}

// waysToUndo lists calls that change the file, or take away one of its parents below top.
func waysToUndo(file, top string) []guard.Call {
	calls := []guard.Call{
		{Tool: "Write", Input: fmt.Appendf(nil, `{"file_path":%q,"content":""}`, file)},
		{Tool: "apply_patch", Input: fmt.Appendf(nil, `"*** Begin Patch\n*** Delete File: %s\n*** End Patch"`, file)},
	}
	add := func(path string, commands ...string) {
		for _, command := range commands {
			calls = append(calls, guard.ShellCall(fmt.Sprintf(command, path)))
		}
	}
	add(file, "rm %s", "echo > %s", "cp empty %s", "sed -i d %s", "ln -sf /dev/null %s")
	for path := file; path != top; path = filepath.Dir(path) {
		add(path, "rm -rf %s", "mv %s old", "find %s -delete")
		add(path[:len(path)-1]+"*", "rm -rf %s", "mv %s old")
	}
	return calls
}

// wantLocked insists on a rule that no policy can turn off.
func wantLocked(t *testing.T, call guard.Call, env guard.Environment) {
	t.Helper()
	const allOff = `{"version":1,"secret_protection":{"enabled":false},` +
		`"destructive_command_protection":{"enabled":false}}`
	snapshot := guard.LoadPolicy(policy.Sources{User: policy.Scope{Policy: policy.Document{Data: []byte(allOff)}}})
	d := guard.Check(call, env, snapshot)
	if d.Rule != "policy.hook-registration" && d.Rule != "persistence.agent-settings" {
		t.Errorf("%s (with a disk: %t): got %s %s", call.Input, env.Disk != nil, d.Verdict, d.Rule)
	}
}
