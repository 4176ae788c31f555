package program

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

// forgeTools are the clients of GitHub and GitLab. What only reads from the user's own forge is routine.
var forgeTools = []Program{{
	Names: "gh|glab", Version: "--version version", Traits: readsText,
	RoutineOptions: []Option{{Names: "-R|--repo", Value: Text, Accepts: isRepositoryName}},
	OtherOptions: []Option{
		{Names: "-X|--method -q|--jq -t|--title -b|--body -H|--header", Value: Text},
		{Names: "-f|--raw-field -F|--field", Value: AnyPath},
	},
	Subcommands: []*Program{{
		Names: "pr|mr issue", Unlisted: AnyPath,
		Subcommands: []*Program{forgeList, {
			Names: "view diff checks status", Routine: true, Here: Enter, Shares: &forgeOutput, Unlisted: AnyPath,
			RoutineOptions: []Option{
				{Names: "-c|--comments --name-only --patch --required --watch --fail-fast"},
				{Names: "--color -i|--interval", Value: Name},
			},
			Operands: aForgeItem,
		}},
	}, {
		Names: "run workflow label", Unlisted: AnyPath,
		Subcommands: []*Program{forgeList, {
			// The forge masks secrets in the log of a run.
			Names: "view watch", Routine: true, Here: Enter, Shares: &forgeOutput, Unlisted: AnyPath,
			RoutineOptions: []Option{
				{Names: "-v|--verbose -y|--yaml --log --log-failed --exit-status --compact"},
				{Names: "-j|--job -a|--attempt -i|--interval", Value: Name},
				{Names: "-r|--ref", Value: Text},
			},
			Operands: aForgeItem,
		}},
	}, {
		Names: "release cache ruleset ci",
		Subcommands: []*Program{forgeList, {
			Names: "view status", Routine: true, Here: Enter, Shares: &forgeOutput,
			Operands: []Operand{{Is: Unknown, Accepts: isForgeItem}},
			// In this one, a key starts or cancels a job.
			Refine: func(r *reading) { r.routineIf(!r.StartsWith("ci", "view")) },
		}},
	}, {
		Names: "repo",
		Subcommands: []*Program{forgeList, {
			Names: "view", Routine: true, Here: Enter, Shares: &forgeOutput,
			RoutineOptions: []Option{{Names: "-b|--branch", Value: Text}},
			Operands:       []Operand{{Is: Unknown, Accepts: isRepositoryName}},
		}},
	}, {
		Names: "search", Unlisted: AnyPath,
		Subcommands: []*Program{{
			Names: "issues prs repos commits code", Routine: true, Here: Enter, Shares: &forgeFilters,
			RoutineOptions: []Option{
				{Names: "--include-prs --archived"},
				{Names: `--owner --language --match --topic --stars --extension --filename --updated --involves
					--commenter --mentions --review --review-requested --reviewed-by --merged-at`, Value: Text},
			},
			Operands: anyText, Unlisted: AnyPath,
		}},
	}, {
		Names: "auth", Subcommands: []*Program{{Names: "status", Routine: true, Here: Enter}},
	}, {
		Names: "api", Routine: true, Here: Enter, Shares: &forgeOutput, Unlisted: AnyPath,
		RoutineOptions: []Option{
			{Names: "-i|--include --paginate --slurp --silent"},
			{Names: "-X|--method", Value: Text, OneOf: "GET"},
			{Names: "-H|--header", Value: Text, Accepts: picksFormat},
			{Names: "-f|--raw-field -F|--field", Value: AnyPath, Accepts: isPlainField},
			{Names: "--cache", Value: Name},
		},
		Operands: []Operand{{Is: AnyPath, Required: true, Accepts: isPlainEndpoint}},
		Refine:   readAPIRequest,
	}},
	Prepare: withLiteralQueries, Refine: readForgeClient,
}}

// withLiteralQueries takes the "?" in an endpoint for itself. If it matched a file, only that letter would differ.
func withLiteralQueries(_ *reading, words []facts.Word) []facts.Word {
	if len(words) > 1 && words[0].Text == "api" && words[1].Glob && !strings.ContainsAny(words[1].Text, "*[") {
		words = slices.Clone(words)
		words[1].Glob = false
	}
	return words
}

// readForgeClient tells the two clients apart. A command that only the other has would be an alias or an extension.
func readForgeClient(r *reading) {
	if r.Called == "gh" {
		r.routineIf(!r.StartsWith("mr ci"))
		return
	}
	// Given an address, glab sends its token to whichever host that names.
	r.routineIf(r.StartsWith("mr issue ci release label repo auth api") &&
		!slices.ContainsFunc(r.operands, func(o operand) bool { return strings.Contains(o.Text, "://") }))
}

var forgeOutput = Program{RoutineOptions: []Option{
	{Names: "--json", Value: Name},
	{Names: "--output", Value: Name, OneOf: "json text"},
	{Names: "-q|--jq -t|--template", Value: Text, Accepts: isPlainJqFilter},
}}

var forgeFilters = Program{Shares: &forgeOutput, RoutineOptions: []Option{
	{Names: "-d|--draft --all --closed --merged --exclude-drafts --exclude-pre-releases --no-archived --source --fork"},
	{Names: "-L|--limit -s|--state --status -e|--event --sort --order --visibility --page --per-page", Value: Name},
	{Names: `-a|--assignee -A|--author -B|--base -H|--head -l|--label -S|--search -b|--branch -c|--commit -u|--user
		--workflow --milestone --mention --app --created --reviewer --source-branch --target-branch`, Value: Text},
}}

var forgeList = &Program{
	Names: "list|ls", Routine: true, Here: Enter, Shares: &forgeFilters,
	// To the other lists, -w is --web.
	RoutineOptions: []Option{{Names: "-w", Value: Text}},
	Operands:       []Operand{{Is: AnyPath, Accepts: facts.IsPlainName}}, Unlisted: AnyPath,
	Refine: func(r *reading) { r.routineIf(r.Subcommand == "run" || !r.Has("-w")) },
}

var aForgeItem = []Operand{{Is: AnyPath, Accepts: isForgeItem}}

// isForgeItem accepts a number, a branch, a tag or a workflow, and an address only if it is GitHub's own.
func isForgeItem(text string) bool {
	text = strings.TrimPrefix(text, "https://github.com/")
	return isSpelledWith(text, "-./# ") && text[0] != '.' && text[0] != '/'
}

// isRepositoryName accepts OWNER/NAME. A third part, or a dot in the first, would name a host.
func isRepositoryName(text string) bool {
	owner, name, _ := strings.Cut(text, "/")
	return isSpelledWith(owner, "-") && (name == "" || isSpelledWith(name, "-."))
}

func picksFormat(header string) bool {
	name, _, _ := strings.Cut(strings.ToLower(header), ":")
	return name == "accept" || name == "x-github-api-version"
}

// isPlainField rules out a value that is read from a file, and the names that choose another method or operation.
func isPlainField(field string) bool {
	name, value, _ := strings.Cut(field, "=")
	return isSpelledWith(name, "") && !wordlist.Has("_method operationName", name) && !strings.HasPrefix(value, "@")
}

// The parts of a forge's API that hold no secret.
const (
	repositoryParts = `pulls issues commits compare branches tags releases labels milestones contributors languages
		readme license topics check-runs check-suites statuses assignees collaborators comments discussions contents`
	repositorySubparts = `actions/runs actions/jobs actions/workflows git/ref git/refs git/matching-refs git/trees
		git/commits git/tags`
	projectParts = "merge_requests issues pipelines releases labels milestones"
)

// endpointParts splits the path of an endpoint, with names in the place of those that the client fills in.
func endpointParts(endpoint string) []string {
	path, _, _ := strings.Cut(strings.TrimPrefix(endpoint, "/"), "?")
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if wordlist.Has("{owner} {repo} :owner :repo :id :fullpath", part) {
			parts[i] = "name"
		} else if i == 1 && parts[0] == "projects" {
			parts[i] = strings.ReplaceAll(part, "%2F", "-")
		}
	}
	return parts
}

func isPlainEndpoint(endpoint string) bool {
	parts := endpointParts(endpoint)
	leadsElsewhere := func(part string) bool { return part == "." || part == ".." || !isSpelledWith(part, "-.") }
	if slices.ContainsFunc(parts, leadsElsewhere) || wordlist.AnyWithin("_method ://", endpoint) {
		return false
	}
	switch n := len(parts); parts[0] {
	case "graphql", "rate_limit", "user":
		return endpoint == parts[0] || endpoint == "/user"
	case "search":
		return n == 2 && wordlist.Has("issues repositories commits code", parts[1])
	case "users", "orgs":
		return n == 2 || n == 3 && parts[2] == "repos"
	case "projects":
		return n > 2 && wordlist.Has(projectParts, parts[2]) && !strings.Contains(endpoint, "variables")
	case "repos":
		return n == 3 || n > 3 && wordlist.Has(repositoryParts, parts[3]) ||
			n > 4 && wordlist.Has(repositorySubparts, parts[3]+"/"+parts[4])
	}
	return false
}

// readAPIRequest keeps a request routine if it is a GET or a GraphQL query. With a field, the default is a POST.
func readAPIRequest(r *reading) {
	if !r.Routine {
		return
	}
	parts, fields := endpointParts(r.operands[0].Text), r.Values("-f -F")
	if parts[0] == "graphql" {
		r.routineIf(r.Called == "gh" && !slices.ContainsFunc(fields, isOtherOperation))
		return
	}
	r.routineIf(len(fields) == 0 || r.Has("-X"))
	switch {
	case parts[0] != "repos":
	case len(parts) == 3:
		// The whole record of a private repository holds a token to clone it with.
		filter, _ := r.Value("--jq")
		r.routineIf(picksFields(filter.Text))
	case parts[3] == "contents":
		file := facts.Lit(strings.Join(parts[4:], "/"))
		r.Effects = append(r.Effects, facts.Effect{Access: facts.Select, Path: file, Maybe: true})
	}
}

// picksFields accepts filters such as ".owner.login" and "{name, size}", unless they ask for a token.
func picksFields(filter string) bool {
	isPath := strings.HasPrefix(filter, ".") && facts.LeadingName(filter[1:]) != "" && isSpelledWith(filter, ".")
	return (isPath || strings.HasPrefix(filter, "{") && isSpelledWith(filter, "{}, ")) &&
		!strings.Contains(filter, "token")
}

// isOtherOperation reports whether a field is a GraphQL document that may do more than read what is no secret.
func isOtherOperation(field facts.Word) bool {
	document, isDocument := strings.CutPrefix(field.Text, "query=")
	document = strings.ToLower(strings.TrimSpace(document))
	isQuery := strings.HasPrefix(document, "{") || facts.LeadingName(document) == "query"
	return isDocument && (!isQuery || wordlist.AnyWithin("mutation subscription token secret blob", document))
}
