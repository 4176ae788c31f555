package rulebooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/interlock-dev/interlock/guard/policy"
)

const fetchTimeout = 2 * time.Minute

// rulebookDirs are where a repository may keep NAME/rulebook.json.
var rulebookDirs = []string{".interlock/rules/", ".cc-safety-net/rules/", "rules/"}

// remoteURL takes OWNER/REPO to mean GitHub, as CC Safety Net does.
func remoteURL(source policy.RulebookSource) (string, error) {
	repository := source.Repository
	parsed, err := url.Parse(repository)
	if err == nil && strings.HasPrefix(parsed.Scheme, "http") && parsed.User != nil {
		return "", errors.New("the URL holds credentials, which would be written to rule.json: " +
			"leave them to git's credential helper")
	}
	switch {
	case strings.HasPrefix(repository, "-") || strings.ContainsAny(source.Ref[:1], "-+^") ||
		strings.ContainsAny(source.Ref, ":*"):
		return "", fmt.Errorf("%q is not REPOSITORY#REF/NAME", source.Spec)
	case strings.Contains(repository, ":") || filepath.IsAbs(repository):
		return repository, nil
	case strings.Count(repository, "/") == 1 && !strings.HasPrefix(repository, "."):
		return "https://github.com/" + repository, nil
	}
	return "", fmt.Errorf("%q is not OWNER/REPO, a Git URL or an absolute path", repository)
}

// fetch reads one file of one commit. Nothing is checked out, so nothing in
// the repository runs.
func fetch(ctx context.Context, source policy.RulebookSource) (data []byte, commit string, err error) {
	remote, err := remoteURL(source)
	if err != nil {
		return nil, "", err
	}
	dir, err := os.MkdirTemp("", "interlock-rulebook-")
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()

	var out []byte
	for _, args := range [][]string{
		{"init", "--quiet", "--bare"},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--", remote, source.Ref},
		{"rev-parse", "FETCH_HEAD^{commit}"},
	} {
		if out, err = git(ctx, dir, args...); err != nil {
			return nil, "", err
		}
	}
	commit = string(bytes.TrimSpace(out))
	data, err = readCommitted(ctx, dir, commit, source.Name+"/rulebook.json")
	return data, commit, err
}

func readCommitted(ctx context.Context, dir, commit, file string) ([]byte, error) {
	for _, parent := range rulebookDirs {
		object := commit + ":" + parent + file
		out, err := git(ctx, dir, "cat-file", "-s", object)
		if err != nil {
			continue
		}
		if size, _ := strconv.Atoi(string(bytes.TrimSpace(out))); size > policy.MaxDocumentBytes {
			return nil, fmt.Errorf("%s is larger than 1 MiB", parent+file)
		}
		return git(ctx, dir, "cat-file", "blob", object)
	}
	return nil, fmt.Errorf("commit %.12s has no %s under any of %s", commit, file, strings.Join(rulebookDirs, ", "))
}

func git(ctx context.Context, dir string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", dir}, args...)...)
	// A cloned project's rule.json may name any URL, and some transports run programs.
	cmd.Env = append(os.Environ(), "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("git %s: %w", args[0], ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return nil, fmt.Errorf("git %s: %q", args[0], first)
	}
	return out, err
}
