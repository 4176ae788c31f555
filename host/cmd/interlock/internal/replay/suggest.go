package replay

import (
	"slices"
	"strings"
	"unicode"

	"github.com/interlock-dev/interlock/internal/redact"
)

// kind is a sort of open call, with the entry that might clear it or else the reason why there is none.
type kind struct {
	name  string
	entry Entry
	why   Why
}

// An entry approves calls that nobody has seen yet. So one is suggested only if its name says that it checks,
// builds or looks something up, and nothing in it says otherwise.
const (
	routineWords = `check checks lint linter test tests spec e2e typecheck types tsc vet verify validate audit fmt
		format build compile bench coverage doctor list ls show view get read describe info status diff log logs
		search find docs stats outdated version`
	// outwardWords run code, change or send something, show a secret, or put a question.
	outwardWords = `run exec execute eval script shell sh bash command cmd code javascript js python sql repl call
		spawn agent start launch serve install reinstall uninstall add remove rm delete destroy drop purge prune clean
		reset kill stop restart push publish deploy release upload download sync send post put patch create update
		upgrade edit write set replace apply migrate merge close approve mark prod production login auth token
		tokens secret secrets password credential credentials key keys env config ask question confirm url http
		request page browser archive move rename and`
	// tellingWords show, wherever they stand, that a command with a routine name can do more than that.
	tellingWords = "--push --publish --deploy --upload --force --delete prod production token secret secrets password"
	// outwardPrograms run what they are given, change something outside, or reach credentials.
	outwardPrograms = `sh bash zsh dash fish ksh pwsh powershell cmd python py pypy node nodejs deno tsx ts-node ruby
		perl php lua java jshell rscript julia osascript awk gawk eval exec source . env xargs watch npx bunx pnpx uvx
		pipx pip gem brew apt apt-get dnf yum apk pacman conda curl wget http nc ncat telnet ssh scp sftp rsync sudo
		doas su rm rmdir shred dd mv cp ln chmod chown kill pkill killall tmux screen open crontab systemctl launchctl
		psql mysql sqlite redis-cli mongosh docker podman docker-compose kubectl oc helm terraform tofu pulumi aws
		gcloud gsutil az vault op bw pass security doppler claude codex opencode gemini aider amp copilot droid goose
		cursor-agent qwen kimi pi interlock`
	// filePrograms take a file or a pattern as their first word, which only happens to sound like a subcommand.
	filePrograms = `cat head tail less ls find fd grep egrep rg ag sed jq yq wc sort uniq cut tr diff stat file du tree
		nl echo printf cd pushd mkdir touch tee which type test [ sleep export set tar zip unzip ps pgrep lsof`
	// taskRunners take further tasks and variables as arguments, so their entries have no wildcard.
	taskRunners = "make just task mise rake npm pnpm yarn bun composer gradle gradlew mvn mvnw turbo nx tox nox"
	// subcommandPrograms are listed with their second word.
	subcommandPrograms = taskRunners + " git gh glab go cargo docker kubectl uv pip dotnet terraform aws gcloud brew"
	// fileTools are open for the file that they name. An entry would clear them for every file.
	fileTools  = readTools + " " + writeTools
	readTools  = "read grep glob ls list view_image"
	writeTools = "write edit multiedit notebookedit apply_patch patch"

	// maxEntryWords is how far into a command the word that says what it does may come.
	maxEntryWords = 3
	maxNameRunes  = 100
)

// kindOfCommand also gives the words that the entry spells out.
func kindOfCommand(words []string) (_ kind, prefix []string) {
	program, name := programOf(words[0]), commandName(words)
	isRunner := hasWord(taskRunners, program)
	switch {
	case hasWord(outwardPrograms, strings.TrimRight(program, "0123456789.")) || program == ".":
		return kind{name: name, why: NeedsJudge}, nil
	case hasWord(filePrograms, program):
		return kind{name: name, why: Arguments}, nil
	case isPrivate(program) || slices.ContainsFunc(words[1:], func(word string) bool { return hasWord(tellingWords, word) }):
		return kind{name: name, why: NeedsJudge}, nil
	}
	for i, word := range words[:min(len(words), maxEntryWords)] {
		if !isPlain(word, i == 0) {
			break
		}
		if i == 0 {
			word = program
		}
		switch {
		case i == 1 && word == "run" && (isRunner || program == "gh"):
			// It names a task, or a run of a workflow.
		case says(word, outwardWords) || i == 1 && runsGivenCode(program, word):
			return kind{name: name, why: NeedsJudge}, nil
		case i == 0 && len(words) > 1 && isPlain(words[1], false):
			// A program's name does not speak for all its subcommands.
		case says(word, routineWords):
			prefix = words[:i+1]
			k := kind{name: strings.Join(prefix, " ")}
			if k.entry.Command = k.name; !isRunner {
				k.entry.Command += " *"
			}
			return k, prefix
		}
	}
	return kind{name: name, why: Unknown}, nil
}

// runsGivenCode knows the subcommands after which a routine word is only the name of a package, branch or file.
func runsGivenCode(program, subcommand string) bool {
	return hasWord("i x dlx ci link init", subcommand) && hasWord(taskRunners, program) ||
		hasWord("go uv cargo dotnet", program) && hasWord("get tool pip generate", subcommand) ||
		program == "gh" && subcommand == "api" ||
		program == "git" && !hasWord("status log show diff worktree stash remote", subcommand)
}

// kindOfTool is for a call that holds no command.
func kindOfTool(tool string, namesFiles bool) kind {
	k := kind{name: redact.Call(tool, maxNameRunes)}
	// A server's name says nothing of what its tool does.
	own := tool[strings.LastIndex(tool, "__")+1:]
	switch {
	case hasWord(fileTools, ownTool(tool)):
		k.why = Arguments
	case hasWord(quietTools+" webfetch workflow", ownTool(tool)) || says(own, outwardWords):
		k.why = NeedsJudge
	case namesFiles:
		k.why = Arguments
	case says(own, routineWords) && k.name == tool && isPlain(tool, false) && !isPrivate(tool):
		k.entry.Tool = tool
	default:
		k.why = Unknown
	}
	return k
}

// isPrivate reports whether a program, or a tool's server, holds secrets, so that even its reads are not routine.
func isPrivate(tool string) bool {
	return says(tool, "vault secret secrets password 1password bitwarden keepassxc gopass keyring keychain credentials")
}

func commandName(words []string) string {
	name := words[0]
	if len(words) > 1 && hasWord(subcommandPrograms, programOf(name)) && isPlain(words[1], false) {
		name += " " + words[1]
	}
	return redact.Call(name, maxNameRunes)
}

func programOf(word string) string {
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}

// isPlain reports whether a word is a name, and no option, pattern or secret. Only a program may be a path,
// and only one below the shell's directory.
func isPlain(word string, isProgram bool) bool {
	punctuation := "-_:"
	if isProgram {
		punctuation += "./"
	}
	isOdd := func(r rune) bool {
		return r > unicode.MaxASCII ||
			!unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(punctuation, r)
	}
	return word != "" && word[0] != '-' && word[0] != '/' && !strings.Contains(word, "..") &&
		!strings.ContainsFunc(word, isOdd) && redact.Call(word, maxNameRunes) == word
}

// says reports whether one of the words in a name such as "lint:fix" or "getIssue" is in the list.
func says(name, list string) bool {
	var spaced strings.Builder
	last := ' '
	for _, r := range name {
		isPart := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !isPart || unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		if isPart {
			spaced.WriteRune(unicode.ToLower(r))
		}
		last = r
	}
	return slices.ContainsFunc(strings.Fields(spaced.String()), func(word string) bool { return hasWord(list, word) })
}

func hasWord(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}
