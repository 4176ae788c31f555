package protect

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/findexpr"
	"github.com/interlock-dev/interlock/guard/internal/gitargs"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/powershell"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

const (
	// usingOptions take a file that the program needs and does not show.
	usingOptions = "--env-file --env-file-if-exists --envfile --env_file --dotenv --kubeconfig --key --cert --cacert --cafile --certfile --keyfile " +
		"--key-file --cert-file --ssl-key --ssl-cert --ssl-ca --ssl-keyfile --ssl-certfile --tlskey --tlscert --tlscacert --tls-key --tls-cert " +
		"--private-key --identity --identity-file --netrc-file --userconfig --keystore -keystore --ks"
	// textOptions take text, or a pattern of files to leave out.
	textOptions = "--message --title --body --notes --description --subject --grep --query --jq --exclude --exclude-dir --ignore --ignore-pattern " +
		"--set --set-string --field-selector --sort-by"
)

func (s *secretScan) command(c *facts.Command) {
	s.dir = c.Dir
	for _, r := range c.Redirects {
		switch {
		case !r.Writes:
			s.file(r.Target, disclosed)
		case c.Program == "cat" && len(c.Args) == 1 && isTemplate(c.Args[0]):
			s.file(r.Target, used)
		default:
			s.file(r.Target, overwritten)
		}
	}
	if c.Code != nil {
		s.code(c.Code)
	}
	if c.Dialect == facts.POSIX || !s.cmdlet(c) {
		s.arguments(c)
	}
}

func (s *secretScan) arguments(c *facts.Command) {
	switch c.Program {
	case "", "echo", "printf", "export", "unset", "declare", "local", "basename", "dirname", "which", "type", "man", "cd", "pushd", "mkdir", "tr",
		"write-host", "write-output", "set-location", "join-path", "where-object", "select-object", "interlock",
		// These take names with dots in them, such as "api.key", and no secret files.
		"dig", "nslookup", "host", "ping", "whois", "sysctl", "defaults", "redis-cli", "terraform", "tofu", "pytest", "jest", "vitest", "mypy", "ruff", "eslint":
	case "ls", "stat", "test", "[", "[[", "du", "tree", "file", "realpath", "readlink", "get-childitem", "get-item", "test-path":
		if s.x.FailClosed {
			s.files(argv.Syntax{}.Parse(c.Args).Operands, disclosed)
		}
	case "find", "gfind":
		s.find(c)
	case "touch", "chmod", "chown", "ssh-add", "ssh-keygen", "ssh-copy-id", "mkcert", "direnv":
		s.files(argv.Syntax{}.Parse(c.Args).Operands, used)
	case "cat", "head", "tail", "less", "more", "bat", "xxd", "od", "strings", "base64", "source", ".", "nl", "tac":
		s.files(argv.Syntax{}.Parse(c.Args).Operands, disclosed)
	case "tee":
		s.files(argv.Syntax{}.Parse(c.Args).Operands, overwritten)
	case "cp":
		a := argv.Syntax{Valued: "-t --target-directory"}.Parse(c.Args)
		if n := len(a.Operands); n > 1 && !a.Has("-t --target-directory") {
			s.copy(a.Operands[:n-1], a.Operands[n-1])
		} else {
			s.files(a.Operands, disclosed)
		}
	case "grep", "egrep", "fgrep", "rg", "ag", "ack":
		s.search(c.Args)
	case "sed", "gsed", "awk", "gawk", "mawk", "nawk", "jq", "yq":
		s.filter(c)
	case "git":
		s.git(c)
	case "patch":
		s.patchHeaders(c.Stdin.Text)
		s.unknown(c, c.Args, "")
	case "ssh", "scp", "sftp", "autossh":
		s.unknown(c, c.Args, "-i -vi -ti -Ai -ri -F -o")
	case "docker", "podman", "nerdctl", "docker-compose":
		s.unknown(c, c.Args, "-v --volume -e --env --secret --mount --ssh")
	case "dotenv", "dotenvx", "env-cmd", "godotenv", "foreman", "honcho":
		s.unknown(c, c.Args, "-e -f")
	case "rsync":
		s.unknown(c, c.Args, "-e")
	case "zip":
		// All that follows -x is left out.
		end := slices.IndexFunc(c.Args, func(w facts.Word) bool { return w.Text == "-x" })
		if end < 0 {
			end = len(c.Args)
		}
		s.unknown(c, c.Args[:end], "")
	case "openssl", "gpg", "go":
		// These subcommands show certificates, make keys, or take packages.
		if len(c.Args) == 0 || !wordlist.Has("x509 verify req s_client s_server genrsa genpkey --verify --import --dearmor test build vet doc list", c.Args[0].Text) {
			s.unknown(c, c.Args, "")
		}
	case "npm", "pnpm", "yarn":
		// These subcommands take keys and packages.
		if len(c.Args) == 0 || !wordlist.Has("pkg config get view info", c.Args[0].Text) {
			s.unknown(c, c.Args, "")
		}
	case "osascript", "rscript", "julia":
		for _, code := range (argv.Syntax{Valued: "-e"}).Parse(c.Args).Values("-e") {
			if hasIdentifier(code.Text, fileWords+" shell system") {
				s.text(code.Text)
			}
		}
		s.unknown(c, c.Args, "")
	default:
		// The last word of "python -m app.key" is a module.
		if n := len(c.Args); !c.Wraps || n < 2 || c.Args[n-2].Text != "-m" {
			s.unknown(c, c.Args, "")
		}
	}
}

// unknown takes every word for a possible path, and so too what follows "=" or "@" in one.
func (s *secretScan) unknown(c *facts.Command, args []facts.Word, ownUsingOptions string) {
	for i := 0; i < len(args); i++ {
		w, h := args[i], disclosed
		if w.Text == "" || strings.Contains(w.Text, "jsonpath=") || c.Code != nil && w.Text == c.Code.Text || c.Wraps && c.Program == "env" {
			continue
		}
		if w.Text[0] == '-' {
			option, value, attached := strings.Cut(w.Text, "=")
			isText := wordlist.Has(textOptions, option)
			if isText || wordlist.Has(usingOptions, option) || wordlist.Has(ownUsingOptions, option) {
				if h = used; !attached && i+1 < len(args) {
					i++
					value = args[i].Text
				}
			} else if _, file, ok := strings.Cut(w.Text, "@"); ok && !attached {
				value = file
			}
			if w.Text = value; isText {
				continue
			}
		}
		if eq := strings.IndexByte(w.Text, '='); eq >= 0 && !isURL(w.Text) && !strings.ContainsAny(w.Text[:eq], " /") {
			w.Text, _, _ = strings.Cut(w.Text[eq+1:], ";")
		}
		if w.Text = strings.TrimLeft(w.Text, "@<"); w.Text != "" {
			s.maybeFile(w, h)
			s.afterColon(w, h)
		}
	}
}

// afterColon checks the path in "host:.env" and "HEAD:.env".
func (s *secretScan) afterColon(w facts.Word, h handling) {
	if _, file, found := strings.Cut(w.Text, ":"); found && !isURL(w.Text) && !strings.Contains(w.Text, " ") &&
		(strings.HasPrefix(file, ".") || strings.HasPrefix(file, "~") || strings.HasPrefix(file, "id_")) {
		s.file(facts.Lit(file), h)
	}
}

func isTemplate(w facts.Word) bool {
	name := strings.ToLower(paths.Base(w.Text))
	return wellKnownName(name) == "" && hasIdentifier(name, "example sample template .dist .defaults")
}

// copy lets a secret be made from its template.
func (s *secretScan) copy(sources []facts.Word, destination facts.Word) {
	s.files(sources, disclosed)
	if len(sources) == 1 && isTemplate(sources[0]) {
		s.file(destination, used)
	} else {
		s.file(destination, overwritten)
	}
}

func (s *secretScan) find(c *facts.Command) {
	if s.x.FailClosed {
		s.files(findexpr.Parse(c.Args).Starts, disclosed)
	}
	if slices.ContainsFunc(c.Args, func(w facts.Word) bool { return w.Text == "-delete" }) {
		s.deletedByName(findexpr.Parse(c.Args))
	}
	for i, w := range c.Args {
		if i+1 < len(c.Args) && wordlist.Has("-fprint -fprint0 -fprintf -fls", w.Text) {
			s.file(c.Args[i+1], overwritten)
		}
	}
}

func (s *secretScan) deletedByName(search findexpr.Search) {
	for _, action := range search.Actions {
		for _, name := range action.Names[:min(len(action.Names), facts.MaxNesting)] {
			if action.Name == "-delete" {
				s.file(facts.Word{Text: name, Glob: true}, overwritten)
			}
		}
	}
}

var searchSyntax = argv.Syntax{Valued: "-e -f -A -B -C -m -g -t -d --regexp --file --glob --iglob --include --exclude --exclude-dir --type " +
	"--type-not --context --after-context --before-context --max-count --max-depth --replace"}

func (s *secretScan) search(args []facts.Word) {
	a := searchSyntax.Parse(args)
	s.files(a.Operands[scriptOperands(a, "-e -f --regexp --file --files"):], disclosed)
	for _, o := range a.Options {
		selects := a.Is(o, "-g --glob --iglob --include") && !strings.HasPrefix(o.Value.Text, "!") && !a.Has("--files")
		if selects || a.Is(o, "-f --file") {
			o.Value.Glob = selects
			s.file(o.Value, disclosed)
		}
	}
}

// filter covers the programs whose first operand is a script.
func (s *secretScan) filter(c *facts.Command) {
	syntax, scriptOptions := argv.Syntax{Valued: "-e -f -F -v --expression --file", Attached: "-i"}, "-e -f --expression --file"
	if c.Program == "jq" || c.Program == "yq" {
		syntax, scriptOptions = argv.Syntax{Valued: "-f --from-file --indent -o"}, "-f --from-file"
	}
	a := syntax.Parse(c.Args)
	skip := scriptOperands(a, scriptOptions) + 2*countOptions(a, "--arg --argjson")
	if c.Program == "yq" && wordlist.Has("e eval", a.Operand(0)) || a.Has("-i") && len(a.Operands) > 0 && a.Operand(0) == "" {
		skip++
	}
	h := disclosed
	if a.Has("-i --in-place") {
		h = overwritten
	}
	s.files(a.Operands[min(skip, len(a.Operands)):], h)
	s.files(a.Values("-f --file --from-file"), disclosed)
}

func countOptions(a argv.Args, names string) int {
	n := 0
	for _, o := range a.Options {
		if a.Is(o, names) {
			n++
		}
	}
	return n
}

func (s *secretScan) git(c *facts.Command) {
	line := gitargs.Split(c.Args)
	switch line.Sub.Text {
	case "check-ignore", "ls-files", "status", "update-index", "branch", "switch", "tag", "push", "pull", "fetch", "merge", "rebase", "remote",
		"reset", "clone", "worktree", "filter-repo", "config":
		return
	case "grep":
		s.search(line.Args)
		return
	case "apply", "am":
		s.patchHeaders(c.Stdin.Text)
	}
	a := argv.Syntax{Valued: "-m -S -G -b -B -F -e --message --grep --author --format --file --exclude"}.Parse(line.Args)
	namesOnly := a.Has("--cached") && line.Sub.Text == "rm" || a.Has("--staged") && line.Sub.Text == "restore" ||
		line.Sub.Text == "log" && !a.Has("-p -u --patch -L")
	if namesOnly {
		return
	}
	for _, w := range append(a.Values("-F --file"), a.Operands...) {
		if w.Text != "" && !strings.HasPrefix(w.Text, ":!") && !strings.HasPrefix(w.Text, ":^") && !strings.HasPrefix(w.Text, ":(exclude") {
			s.maybeFile(w, disclosed)
			s.afterColon(w, disclosed)
		}
	}
}

func (s *secretScan) cmdlet(c *facts.Command) bool {
	items, known := powershell.Items(c)
	switch {
	case items.Verb == powershell.Copies:
		s.copy(items.Paths, items.Destination)
	case items.Verb == powershell.Writes:
		s.files(items.Paths, overwritten)
	case known:
		s.files(items.Paths, disclosed)
		s.file(items.Destination, overwritten)
	}
	return known
}
