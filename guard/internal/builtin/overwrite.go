package builtin

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/rule"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
	"github.com/interlock-dev/interlock/guard/policy"
)

var overwriteRules = []rule.Rule{{
	ID: "dd.device-write", Intent: policy.ManualOnly, Programs: []string{"dd", "gdd", "dcfldd"},
	Reason:   "This writes straight over a device, and what it held cannot be recovered.",
	SaferWay: "Write to an image file.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		return slices.ContainsFunc(c.Args, func(w facts.Word) bool {
			output, ok := strings.CutPrefix(w.Text, "of=")
			return ok && isDevice(x.Paths.Abs(c.Dir, output))
		})
	},
	Deny:  []string{"dd if=boot.img of=/dev/mmcblk0", "sudo dd of=/dev/$disk if=/dev/zero"},
	Allow: []string{"dd if=/dev/sdb of=card.img", "dd if=big.bin of=/dev/null"},
}, {
	ID: "mkfs.device", Intent: policy.ManualOnly, Programs: []string{"mkfs*"},
	Reason:   "This formats a device, and erases all that it holds.",
	SaferWay: "Format an image file.",
	Match: func(x *rule.Context, c *facts.Command) bool {
		return slices.ContainsFunc(c.Args, func(w facts.Word) bool { return isDevice(x.Abs(c, w)) })
	},
	Deny:  []string{"mkfs.vfat /dev/sdc1", "mkfs -t btrfs /dev/vdb"},
	Allow: []string{"mkfs.vfat floppy.img"},
}, {
	ID: "shred.target", Intent: policy.UseAlternative, Programs: []string{"shred", "gshred"},
	Reason:   "shred overwrites its target so that it cannot be recovered.",
	SaferWay: "Use rm for an ordinary delete.",
	Match: func(_ *rule.Context, c *facts.Command) bool {
		return len(argv.Syntax{Valued: "-n -s --iterations --size"}.Parse(c.Args).Operands) > 0
	},
	Deny:  []string{"shred -zu notes.txt"},
	Allow: []string{"shred --help"},
}, {
	ID: "rsync.delete", Intent: policy.ScopeDown, Programs: []string{"rsync"},
	Reason:   "This deletes whatever the source lacks from a destination that is the whole project or lies outside it.",
	SaferWay: "Run it with --dry-run first, or leave out --delete.",
	Match:    rsyncDeletes,
	Deny:     []string{"rsync -a --delete site/ /var/www/", "rsync -a --delete-after out/ web:/", `rsync -a --delete out/ "$DEST/"`},
	Allow:    []string{"rsync -an --delete site/ /var/www/", "rsync -a --delete site/ out/", "rsync -a site/ web:/srv/site/"},
}, {
	ID: "mv.root-or-home", Intent: policy.ScopeDown, Programs: []string{"mv", "gmv"},
	Reason:   "This moves away a home or system directory, or all that one holds, or moves files into /dev/null.",
	SaferWay: "Move the files that you mean by name.",
	Match:    movesTooMuch,
	Deny:     []string{"sudo mv /etc /etc.old", "mv notes.txt /dev/null"},
	Allow:    []string{"mv report.pdf ~", "mv ~/Downloads/logo.png assets/"},
}}

func isDevice(abs string) bool {
	name, ok := strings.CutPrefix(abs, "/dev/")
	top, _, _ := strings.Cut(name, "/")
	return ok && !wordlist.Has("null zero stdout stderr tty fd shm pts", top)
}

var rsyncSyntax = argv.Syntax{Valued: "-e -f -B -T -M --rsh --filter --exclude --include --exclude-from --include-from --files-from --rsync-path --chmod --chown " +
	"--port --bwlimit --timeout --link-dest --backup-dir --log-file --max-size --min-size --max-delete --password-file --temp-dir"}

func rsyncDeletes(x *rule.Context, c *facts.Command) bool {
	args := rsyncSyntax.Parse(c.Args)
	deletes := slices.ContainsFunc(args.Options, func(o argv.Option) bool { return o.Name == "--del" || strings.HasPrefix(o.Name, "--delete") })
	if !deletes || args.Has("-n --dry-run --list-only") || len(args.Operands) < 2 {
		return false
	}
	destination := args.Operands[len(args.Operands)-1]
	if host, _, ok := strings.Cut(destination.Text, ":"); ok && !strings.Contains(host, "/") && !paths.IsAbs(destination.Text) {
		_, temp := x.Paths.TempRel(x.Paths.Abs("/", destination.Text[len(host)+1:]))
		return !temp
	}
	target := x.DeleteTarget(c, destination)
	return target != rule.Disposable && target != rule.InsideCwd && (target != rule.Dynamic || x.FailClosed)
}

func movesTooMuch(x *rule.Context, c *facts.Command) bool {
	args := argv.Syntax{Valued: "-t -S --target-directory --suffix"}.Parse(c.Args)
	sources := args.Operands
	if n := len(sources); n > 0 && !args.Has("-t --target-directory") {
		if sources[n-1].Text == "/dev/null" {
			return true
		}
		sources = sources[:n-1]
	}
	return !c.Throwaway && slices.ContainsFunc(sources, func(w facts.Word) bool {
		whole := rule.WithoutWildcards(x.Abs(c, w))
		target := x.DeleteTarget(c, w)
		return target == rule.RootOrHome || wordlist.Has(systemDirs+" /usr /var", whole) ||
			target == rule.EmptyVariable && strings.HasSuffix(w.Text, "/*")
	})
}
