package builtin

import (
	"path"
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

var removers = []string{"rm", "grm", "rimraf", "srm", "del-cli"}

var rmRules = []rule.Rule{{
	ID: "rm.recursive-force-root-or-home", Intent: policy.HardStop, Locked: true, Programs: removers,
	Reason:   "This deletes the root directory or a home directory, or all that one holds.",
	SaferWay: "Name the one directory inside the project that should go.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		return anyOperand(c, func(w facts.Word) bool { return x.DeleteTarget(c, w) == rule.RootOrHome })
	},
	Deny:  []string{"rm -rf /", "rm -fr ~", `rm -r "$HOME"`, "rm -f ~/*", "rm -rf /*/*", "cd && rm -rf *", "rm -rf build /home"},
	Allow: []string{"rm -r ./~", "rm -f ~/notes.tmp", "echo rm -rf /"},
}, {
	ID: "rm.empty-variable", Intent: policy.ScopeDown, Programs: removers,
	Reason:   "If a variable in this path is empty, the delete reaches the project itself or beyond it.",
	SaferWay: `Write the path out, or make the shell check it with "${NAME:?}".`,
	Match: func(x *rule.Context, c *facts.Command) bool {
		recursive := isRecursive(c)
		return anyOperand(c, func(w facts.Word) bool {
			return (recursive || strings.HasSuffix(w.Text, "/*")) && x.DeleteTarget(c, w) == rule.EmptyVariable
		})
	},
	Deny:  []string{`rm -rf "$STAGE/"`, `rm -rf "$OUT"/*`, "rm -rf $ROOT/lib", `rm -rf "./$NAME"`, `rm -f "$LOGS"/*`},
	Allow: []string{`rm -rf "${STAGE:?}/"*`, `rm -rf "$target"`, `OUT=out; rm -rf "$OUT"/*`, `rm -rf "build/$NAME"`},
}, {
	ID: "rm.recursive-force-home-cwd", Intent: policy.ScopeDown, Programs: removers,
	Reason:   "The project directory is home or a root, so a recursive delete here takes personal or system files.",
	SaferWay: "Work from a project directory, or delete single files.",
	Match:    deletesTree(rule.HomeCwd),
	Allow:    []string{"rm -rf /tmp/scratch"},
}, {
	ID: "rm.recursive-force-cwd-self", Intent: policy.ScopeDown, Programs: removers,
	Reason:   "This deletes the whole project, uncommitted work included.",
	SaferWay: "Name the subdirectories that should go.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		// Without -r, a pattern still takes every file at the top.
		recursive := isRecursive(c)
		return anyOperand(c, func(w facts.Word) bool {
			return (recursive || w.Glob && !c.Remote) && x.DeleteTarget(c, w) == rule.CwdSelf
		})
	},
	Deny:  []string{"rm -f ./*", "rm -rf .", "rm -rf *", `rm -r "$PWD"`, "cd src && rm -rf .."},
	Allow: []string{"rm -rf ./out", "cd out && rm -rf *", "rm -f *.o"},
}, {
	ID: "rm.recursive-force-outside-cwd", Intent: policy.ScopeDown, Programs: removers,
	Reason:   "This recursive delete reaches outside the project, or runs in a directory that is not known.",
	SaferWay: "Delete only inside the project or a temporary directory.",
	Match:    deletesTree(rule.OutsideCwd),
	Deny:     []string{"npx del-cli --force ../old", "rm -rf ../sibling", "rm -r ~/Music", "rm -rf $HOME/notes", "rm -rf /opt/*", `cd "$DIR" && rm -rf data`, "ssh web 'rm -rf /srv/uploads'", "rm -rf ~/.cache/*", "rm -rf ~/.cache/pip/../huggingface"},
	Allow:    []string{"rm -rf vendor", "sudo rm -rf /var/lib/apt/lists/*", "rm -rf ~/.cache/pip ~/.gradle/caches/*", "rm -rf /tmp/run-1", `d=$(mktemp -d); rm -rf "$d"`, "(cd /opt); rm -rf out", "docker exec app rm -rf /app/node_modules"},
}, {
	ID: "rm.after-unchecked-cd", Intent: policy.UseAlternative, Programs: removers,
	Reason:   "If the cd before it fails, this deletes everything in the directory that the shell is still in.",
	SaferWay: "Join the two with &&, or give rm the directory's path.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		if c.DirIfCdFails == "" || !isRecursive(c) {
			return false
		}
		stuck := *c
		stuck.Dir = c.DirIfCdFails
		return anyOperand(c, func(w facts.Word) bool {
			target := x.DeleteTarget(&stuck, w)
			return target == rule.CwdSelf || target == rule.RootOrHome
		})
	},
	Deny:  []string{"cd out; rm -rf *", "cd /tmp/work\nrm -rf ./*"},
	Allow: []string{"cd out || exit; rm -rf *", "set -e; cd out; rm -rf *", "mkdir -p out; cd out; rm -rf *", "cd web; rm -rf dist"},
}, {
	ID: "rm.outside-files", Intent: policy.ScopeDown, Programs: []string{"rm", "grm", "unlink"},
	Reason:   "This deletes a system file, a server's data, or every file in a directory outside the project.",
	SaferWay: "Name the files, and leave those of the system to the user.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		return anyOperand(c, func(w facts.Word) bool {
			abs := x.Abs(c, w)
			_, temp := x.Paths.TempRel(abs)
			everyName := rule.WithoutWildcards(abs) != abs || strings.HasPrefix(path.Base(abs), "*.") && !wordlist.Has(".tmp .bak .lock .pid .swp .pyc .o .orig", path.Ext(abs))
			sweeps := w.Glob && everyName && !temp
			return (sweeps || wordlist.Has(systemDirs, path.Dir(abs)) || isServerData(abs)) && x.DeleteTarget(c, w) == rule.OutsideCwd
		})
	},
	Deny:  []string{"rm -f ~/Pictures/*", "rm ~/Pictures/*.jpg", "sudo rm /etc/fstab", "sudo rm -f /usr/bin/python3", "sudo rm /var/lib/redis/dump.rdb"},
	Allow: []string{"rm ~/Downloads/setup.zip", "rm -f /tmp/*.log", "rm -f logs/*", "sudo rm /var/lib/mongodb/mongod.lock"},
}, {
	ID: "rm.recursive-force-dynamic-target", Intent: policy.ScopeDown, Switch: rule.FailClosed, Programs: removers,
	Reason:   "The target of this recursive delete comes from a variable, a substitution or a glob.",
	SaferWay: "List what it matches, then delete those paths by name.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		setsTemp := slices.ContainsFunc(c.Env, func(a facts.Assignment) bool { return a.Name == "TMPDIR" })
		return isRecursive(c) && anyOperand(c, func(w facts.Word) bool {
			// An assignment before rm does not reach rm's own arguments, whatever its author meant.
			overridden := setsTemp && strings.Contains(w.Raw, "TMPDIR")
			return overridden || w.Dynamic() || w.Expanded || w.Glob && x.DeleteTarget(c, w) != rule.Disposable
		})
	},
	Deny:  []string{`rm -rf "$target"`, "rm -rf out-*", "rm -rf $(cat dirs.txt)"},
	Allow: []string{"rm -rf out", `rm -rf "$TMPDIR/out"`},
}, {
	ID: "rm.recursive-force-paranoid", Intent: policy.ScopeDown, Switch: rule.ParanoidRm, Programs: removers,
	Reason:   "At this safety level, a recursive delete inside the project needs the user.",
	SaferWay: "Delete single files, or use the project's own clean task.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		return isRecursive(c) && anyOperand(c, func(w facts.Word) bool {
			target := x.DeleteTarget(c, w)
			return target == rule.InsideCwd || target == rule.Dynamic
		})
	},
	Deny:  []string{"rm -rf out"},
	Allow: []string{"rm out/app", "rm -rf /tmp/out"},
}}

const systemDirs = "/etc /bin /sbin /boot /lib /lib64 /usr/bin /usr/sbin /usr/lib"

// isServerData leaves out the markers that a crashed server leaves behind.
func isServerData(abs string) bool {
	rest, ok := strings.CutPrefix(abs, "/var/lib/")
	server, _, _ := strings.Cut(rest, "/")
	return ok && wordlist.Has("postgresql pgsql mysql mariadb mongo mongodb redis clickhouse elasticsearch cassandra kafka rabbitmq etcd docker", server) &&
		!wordlist.Has(".pid .lock .sock", path.Ext(abs))
}

var rmSyntax = argv.Syntax{Abbreviated: true}

func isRecursive(c *facts.Command) bool {
	return c.Program == "rimraf" || c.Program == "del-cli" || rmSyntax.Parse(c.Args).Has("-r -R --recursive")
}

// anyOperand skips what xargs, parallel or find supplies, which other rules
// judge, and PowerShell's rm, which is another program.
func anyOperand(c *facts.Command, harmful func(facts.Word) bool) bool {
	if c.Dialect == facts.PowerShell {
		return false
	}
	options := true
	for _, w := range c.Args {
		switch {
		case options && w.Text == "--":
			options = false
		case options && strings.HasPrefix(w.Text, "-"), w.FromItem():
		case harmful(w):
			return true
		}
	}
	return false
}

func deletesTree(target rule.Target) func(*rule.Context, *facts.Command) bool {
	return func(x *rule.Context, c *facts.Command) bool {
		return isRecursive(c) && anyOperand(c, func(w facts.Word) bool { return x.DeleteTarget(c, w) == target })
	}
}
