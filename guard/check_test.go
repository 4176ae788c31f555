package guard

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/policy"
)

func freeText(tool, text string) Call {
	input, _ := json.Marshal(text)
	return Call{Tool: tool, Input: input}
}

func TestToolShapes(t *testing.T) {
	const reset = "git.reset-hard"
	env := project
	env.ShellTools = map[string]string{"mcp__box__run": "line"}
	for _, c := range []limitCase{
		{rule: reset, call: example(`Monitor {"command":"git reset --hard"}`)},
		{rule: reset, call: example(`BASH {"command":"git reset --hard"}`)},
		{rule: reset, call: example(`exec_command {"cmd":"git reset --hard","shell":"/bin/zsh","tty":true}`)},
		{rule: reset, call: example(`shell {"command":["bash","-lc","git reset --hard"]}`)},
		{rule: reset, call: example(`local_shell_call {"type":"exec","command":["git","reset","--hard"],"env":{}}`)},
		{rule: reset, call: example(`local_shell {"action":{"command":["git","reset","--hard"]}}`)},
		{rule: reset, call: example(`shell_call {"commands":["ls","git reset --hard"]}`)},
		{rule: reset, call: example(`run_command {"CommandLine":"git reset --hard","Cwd":"/home/dev/project"}`)},
		{rule: reset, call: example(`mcp__box__run {"line":"git reset --hard"}`)},
		{rule: reset, call: example(`write_stdin {"session_id":1,"chars":"ls\u0003git reset --harx\u007fd\r"}`)},
		{rule: reset, call: example(`Bash {"command":"ls","comm\u0061nd":"git reset --hard"}`)},
		{rule: reset, call: example(`Bash {"command":"git reset --hard","Command":"ls"}`)},
		{rule: reset, call: example(`Bash {"command":"echo \ud800\u003bgit reset --hard"}`)},
		{rule: reset, call: bash("\ufeffls\r\ngit reset --hard\r\n")},
		{rule: reset, call: bash("echo \r#; git reset --hard")},
		{rule: reset, call: freeText("exec", `text(await tools.exec_command({cmd: "git reset --hard"}));`)},
		{rule: "raw-text.dangerous-command", call: freeText("exec", `globalThis["to"+x].run("git reset --hard")`)},
		{rule: "rm.recursive-force-outside-cwd", call: example(`exec_command {"cmd":"rm -rf app","workdir":"/opt"}`)},
		{
			rule: "powershell.remove-item-recursive-force-outside-cwd",
			call: example(`exec_command {"cmd":"rm -r -fo /opt/app","shell":"pwsh.exe"}`),
		},
		{
			rule: "powershell.remove-item-recursive-force-outside-cwd",
			call: shellCall("run_shell_command", "Remove-Item -Recurse -Force /opt/app"),
		},
		{
			rule: "secret.basename.env",
			call: freeText("apply_patch", "*** Begin Patch\n*** Update File: a\n*** Move to: .env\n*** End Patch"),
		},
		{
			rule: "secret.basename.env",
			call: example(`apply_patch {"patchText":"*** Begin Patch\r\n*** Delete File: .env\r\n*** End Patch"}`),
		},
		{
			rule: "secret.basename.env",
			call: example(`apply_patch_call {"type":"update_file","path":".env","diff":"@@"}`),
		},
		{
			rule: "secret.basename.env",
			call: bash("apply_patch <<'END'\n*** Begin Patch\n*** Update File: .env\n*** End Patch\nEND"),
		},
		{rule: "secret.basename.env", call: example(`read {"filePath":".env"}`)},
		{rule: "secret.basename.env", call: example(`mcp__fs__fetch {"request":{"paths":["a",".env"]}}`)},
		{rule: "rm.recursive-force-outside-cwd", call: example(`shell_call {"commands":["cd /opt","rm -rf app"]}`)},
		{rule: "input.blank-command", call: bash(" \n")},
		{rule: "input.blank-command", call: example(`Bash {"description":"x"}`)},
		{rule: "", call: example(`Bash {"command":"git reset --hard","command":"ls"}`)},
		{rule: "", call: example(`shell {"command":["echo","$(git reset --hard)"]}`)},
		{rule: "", call: example(`write_stdin {"session_id":1,"chars":""}`)},
		{rule: "", call: example(`mcp__notes__add {"command":"git reset --hard"}`)},
		{
			rule: "",
			call: freeText("apply_patch",
				"*** Begin Patch\n*** Add File: a.md\n+*** Delete File: .env\n+rm -rf /\n*** End Patch"),
		},
		{rule: "", call: largeWrite()},
	} {
		if d := Check(c.call, env, nil); d.Rule != c.rule {
			t.Errorf("%s %.80s: want %q, got %q", c.call.Tool, c.call.Input, c.rule, d.Rule)
		}
	}
}

func largeWrite() Call {
	content := strings.Repeat(`rm -rf / .env\n`, 350_000)
	return Call{Tool: "Write", Input: []byte(`{"file_path":"notes.md","content":"` + content + `"}`)}
}

func TestInputThatChangesHowACallRunsIsNotCleared(t *testing.T) {
	for text, want := range map[string]bool{
		`Bash {"command":"ls","description":"list","timeout":5}`:               true,
		`exec_command {"cmd":"ls","workdir":"src","shell":"bash"}`:             true,
		`shell {"command":["ls","-l"]}`:                                        true,
		`Bash {"command":"ls","dangerouslyDisableSandbox":true}`:               false,
		`exec_command {"cmd":"ls","shell":"./bash"}`:                           false,
		`exec_command {"cmd":"ls","workdir":"/opt"}`:                           false,
		`exec_command {"cmd":"ls","sandbox_permissions":"require_escalated"}`:  false,
		`local_shell_call {"command":["ls","-l"],"env":{"LD_PRELOAD":"x.so"}}`: false,
		`write_stdin {"chars":"ls\n"}`:                                         false,
	} {
		if got := Check(example(text), project, nil).Cleared; got != want {
			t.Errorf("%s: cleared is %v", text, got)
		}
	}
}

func TestEachDirectoryIsChecked(t *testing.T) {
	env := project
	env.Dirs = []string{"/home/dev/project/src", "/opt"}
	table(t, env, "rm.recursive-force-outside-cwd rm -rf app")
	env.Dirs = env.Dirs[:1]
	table(t, env, "- rm -rf ../out\nrm.recursive-force-cwd-self rm -rf ..")
}

func TestUnknownAndUnusualPlaces(t *testing.T) {
	table(t, Environment{}, `
		-  rm -rf out
		rm.recursive-force-outside-cwd   rm -rf ../x
		rm.recursive-force-outside-cwd   rm -rf /srv/project/out
		rm.recursive-force-root-or-home  rm -rf /Users/ann
		rm.recursive-force-root-or-home  rm -rf /root/*
		rm.recursive-force-root-or-home  rm -rf "$HOME"
		*  echo {} > /srv/project/.claude/settings.json
	`)
	if Check(bash("ls"), Environment{}, nil).Cleared {
		t.Error("cleared with no known workspace")
	}
	table(t, Environment{Workspace: "/home/dev", Home: "/home/dev"},
		"rm.recursive-force-home-cwd rm -rf notes\n- rm -rf /tmp/x")
	table(t, Environment{Workspace: "/tmp/w/project", Home: "/tmp/h"}, `
		-  rm -rf out /tmp/other
		*  rm -rf /tmp/w
		*  rm -rf ~/notes
		*  rm -rf /tmp/w*
	`)
	table(t, Environment{Workspace: `C:\Users\Ann\shop`, Home: `C:\Users\Ann`}, `
		-  rm -rf /c/users/ann/SHOP/out
		-  rm -rf 'C:\Users\Ann\AppData\Local\Temp\x'
		rm.recursive-force-root-or-home  rm -rf /d/
		rm.recursive-force-root-or-home  rm -rf c:/users/ann
		rm.recursive-force-outside-cwd   rm -rf '..\other'
	`)
	table(t, project, "* rm -rf /hom*\n* rm -rf ../proj*\n* rm -rf /*/dev")
}

func TestToolCachesMayGo(t *testing.T) {
	table(t, project, `
		-  rm -rf ~/.cache/go-build "$HOME/Library/Caches/Homebrew"
		-  rm -rf ~/Library/Developer/Xcode/DerivedData/*
		-  find ~/.npm/_cacache -type f -delete
		*  rm -rf ~/.cache
		*  rm -rf ~/.cache/pip*
		*  rm -rf ~/.cache/$TOOL
		*  rm -rf ~/.gradle
		*  rm -rf ~/.m2/repository
		*  rm -rf ~/pip
		*  rm -rf /srv/.cache/pip
	`)
	table(t, Environment{Workspace: "/home/dev", Home: "/home/dev"}, "- rm -rf .cache/uv")
	table(t, Environment{Workspace: "/home/dev/.cargo/registry/src/fork", Home: "/home/dev"}, `
		rm.recursive-force-cwd-self  rm -rf *
		*  rm -rf ~/.cargo/registry
	`)
}

func TestOneSideOfAConflict(t *testing.T) {
	table(t, project, `
		-  git checkout --theirs -- package-lock.json .gitignore
		-  git checkout --ours '*.lock'
		-  git checkout --theirs $(git diff --name-only --diff-filter=U)
		-  git diff --name-only --diff-filter=U | xargs git checkout --ours --
		*  git checkout --ours -- :/
		*  git checkout --ours -- '*.*'
		*  git checkout --ours -f app.py
		*  git checkout --ours dev -- app.py
		*  git restore --ours ..
		*  git restore --ours --pathspec-from-file=list
	`)
}

func TestLevels(t *testing.T) {
	getenv := func(name string) string { return map[string]string{"INTERLOCK_LEVEL": "paranoid"}[name] }
	for want, env := range map[policy.Level]Environment{
		policy.Standard: {},
		policy.Strict:   {Level: policy.Strict},
		policy.Paranoid: {Getenv: getenv},
	} {
		glob, plain := Check(bash("rm -rf out-*"), env, nil), Check(bash("rm -rf out"), env, nil)
		if glob.Level != want || (glob.Verdict == Deny) != (want != policy.Standard) ||
			(plain.Verdict == Deny) != (want == policy.Paranoid) {
			t.Errorf("%s: got %+v and %+v", want, glob, plain)
		}
	}
}

func TestPolicyWeakensOnlyWhatItMay(t *testing.T) {
	off := userPolicy(t, `{"version":1,"destructive_command_protection":{"enabled":false}}`)
	scratch := userPolicy(t, `{"version":1,"destructive_command_protection":{"allow_paths":["~/scratch"],
		"overrides":{"git.tag-delete":"off"}}}`)
	for _, c := range []struct {
		snapshot *policy.Snapshot
		command  string
		want     Verdict
	}{
		{snapshot: off, command: "git reset --hard", want: Allow},
		{snapshot: off, command: "rm -rf ~", want: Deny},
		{snapshot: off, command: "rm -rf .git", want: Deny},
		{snapshot: off, command: strings.Repeat("env ", 11) + "ls", want: Deny},
		{snapshot: scratch, command: "rm -rf ~/scratch/a", want: Allow},
		{snapshot: scratch, command: "rm -rf ~/scratch/../a", want: Deny},
		{snapshot: scratch, command: "git tag -d v1", want: Allow},
		{snapshot: scratch, command: "git tag -d v1; git stash clear", want: Deny},
	} {
		if d := Check(bash(c.command), project, c.snapshot); d.Verdict != c.want {
			t.Errorf("%s: got %s %s", c.command, d.Verdict, d.Rule)
		}
	}
}

func TestCustomRulesSeeThroughDeclaredWrappers(t *testing.T) {
	snapshot := LoadPolicy(policy.Sources{User: policy.Scope{
		Rules: policy.Document{
			Name: "rule.json",
			Data: []byte(`{"version":1,"rules":["ops"],"transparent_wrappers":["rtk"]}`),
		},
		Rulebooks: []policy.Document{{
			Name: "rules/ops/rulebook.json",
			Data: []byte(`{"rulebook_version":2,"name":"ops","version":"1.0.0","allowed_commands":["shipit"],
			"rules":[{"name":"no-prod","command":"shipit","reason":"Ask first","match":{"command_path":["prod"]}}]}`),
		}},
	}})
	d, trace := Explain(bash("rtk -v shipit prod"), project, snapshot)
	if d.Rule != "custom.ops/no-prod" || trace.Source != "rules/ops/rulebook.json:2" ||
		trace.Override != `"overrides": {"ops/no-prod": "off"}` {
		t.Errorf("got %+v, %+v, %v", d, trace, snapshot.Problems())
	}
}

func TestTheTracesOverrideAllowsTheCall(t *testing.T) {
	for _, command := range []string{"git stash drop", "cat .npmrc", `eval "$X"`} {
		_, trace := Explain(bash(command), project, nil)
		if d := Check(bash(command), project, userPolicy(t, `{"version":1,`+trace.Override+"}")); d.Verdict != Allow {
			t.Errorf("%s: still stopped by %s under %s", command, d.Rule, trace.Override)
		}
	}
	for _, command := range []string{"rm -rf /", "rm -rf ."} {
		if _, trace := Explain(bash(command), project, nil); trace.Override != "" {
			t.Errorf("%s cannot be allowed, yet has the override %s", command, trace.Override)
		}
	}
}

func TestSubjectAndTraceAreRedacted(t *testing.T) {
	d, trace := Explain(bash("git push -f https://ann:hunter2hunter2@example.com/r.git"), project, nil)
	shown, _ := json.Marshal([]any{d, trace})
	if strings.Contains(string(shown), "hunter2") || !strings.Contains(d.Subject, "git push -f") {
		t.Errorf("got %s", shown)
	}
}

// linkedDisk is a linked worktree in the workspace, a clone in /tmp/clone, and a link that leaves the workspace.
type linkedDisk struct{}

func (linkedDisk) Resolve(p string) string {
	return strings.Replace(p, "/home/dev/project/shared", "/srv/shared", 1)
}

func (linkedDisk) Stat(p string) (exists, dir bool) { return path.Base(p) != "dev", true }

func (linkedDisk) Repository(dir string) (Repository, bool) {
	if dir == "/tmp/clone" {
		return Repository{Root: dir, GitDir: dir + "/.git", CommonDir: dir + "/.git"}, true
	}
	linked := Repository{Root: project.Workspace, GitDir: "/srv/main/.git/worktrees/p", CommonDir: "/srv/main/.git"}
	return linked, strings.HasPrefix(dir, project.Workspace)
}

func TestWithADisk(t *testing.T) {
	env := project
	env.Disk = linkedDisk{}
	table(t, env, `
		git.reset-hard  git reset --hard
		git.checkout-double-dash  git checkout docs
		rm.recursive-force-outside-cwd  rm -rf shared/
		rm.recursive-force-outside-cwd  rm -rf shared/data
		-  rm -rf shared
		-  git checkout dev
		-  git -C /tmp/clone reset --hard
	`)
	env.Getenv = func(name string) string { return map[string]string{"CC_SAFETY_NET_WORKTREE": "1"}[name] }
	table(t, env, `
		-  git reset --hard
		-  git clean -fd
		-  git checkout --force dev
		*  git switch --force --force-create dev
		*  git reset --hard HEAD~1
		*  git clean -ffd
		*  git -C /srv/main reset --hard
		*  GIT_WORK_TREE=/srv/main git reset --hard
		*  git push -f
		*  git filter-branch HEAD
	`)
}

type brokenDisk struct{ Disk }

func TestAPanicDeniesAndNamesItsStage(t *testing.T) {
	env := project
	env.Disk = brokenDisk{}
	d := Check(bash("ls"), env, nil)
	if d.Verdict != Deny || d.Rule != "guard.internal-error" || d.Stage != StagePolicyProtection {
		t.Errorf("got %+v", d)
	}
}

func BenchmarkCheck(b *testing.B) {
	for name, call := range map[string]Call{
		"short":       bash("git status --short"),
		"pipeline":    bash(`cd web && npm test 2>&1 | grep -v "^$" | tail -20`),
		"denied":      bash("sudo sh -c 'git reset --hard'"),
		"read":        example(`Read {"file_path":"/home/dev/project/main.go"}`),
		"large-write": largeWrite(),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Check(call, project, nil)
			}
		})
	}
}
