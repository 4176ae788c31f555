package policyfiles

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/policy"
)

// Read reads the machine's, the user's and the project's files, and names each
// document by its path. It writes and caches nothing.
func (p Place) Read() policy.Sources {
	user := p.UserDir()
	sources := p.WithMachine(policy.Sources{User: user.Read(), Project: p.projectDirBeside(user).Read(), Home: p.Home})
	if HasMachinePolicy(sources) && sameFile(string(user), string(MachineDir)) {
		sources.User = policy.Scope{} // Read twice, it would clash with itself.
	}
	return sources
}

// Load is the policy in force at the place.
func (p Place) Load() *policy.Snapshot { return guard.LoadPolicy(p.Read()) }

// UserPolicy loads the user's policy.json over the machine's policy, for the settings that no project has.
func (p Place) UserPolicy() *policy.Snapshot {
	sources := p.WithMachine(policy.Sources{Home: p.Home})
	if dir := p.UserDir(); dir != "" {
		sources.User.Policy = ReadDocument(dir.Policy())
	}
	return guard.LoadPolicy(sources)
}

// RetentionDays is how long the user's policy now keeps the audit log. A faulty
// policy may have lost that setting, and the default would then prune what the
// user had asked to keep, so nothing is pruned by age until it is mended.
func (p Place) RetentionDays() int {
	const century = 100 * 365
	var defaults *policy.Snapshot
	snapshot := p.UserPolicy()
	if len(snapshot.Problems()) > 0 && snapshot.RetentionDays() == defaults.RetentionDays() {
		return century
	}
	return snapshot.RetentionDays()
}

// Stamp differs from an earlier one when a file that Read would use has been
// edited, added or removed. It opens no file, so it is cheap enough to poll.
func (p Place) Stamp() string {
	var stamp strings.Builder
	for _, dir := range []Dir{MachineDir, p.UserDir(), p.ProjectDir()} {
		if dir == "" {
			continue
		}
		paths := []string{dir.Policy(), dir.Rules()}
		entries, _ := os.ReadDir(dir.rulesDir()) // A missing directory holds no rulebooks.
		for _, entry := range entries {
			paths = append(paths, dir.Rulebook(entry.Name()))
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				fmt.Fprintln(&stamp, path, info.Size(), info.Mode(), info.ModTime().UnixNano())
			} else if present(path) {
				fmt.Fprintln(&stamp, err)
			}
		}
	}
	return stamp.String()
}

// Read reads the policy in the directory, and the rulebooks that it lists.
func (d Dir) Read() policy.Scope {
	if d == "" {
		return policy.Scope{}
	}
	scope := policy.Scope{Policy: ReadDocument(d.Policy()), Rules: ReadDocument(d.Rules())}
	for _, source := range policy.ListedRulebooks(scope.Rules) {
		scope.Rulebooks = append(scope.Rulebooks, ReadDocument(d.Rulebook(source.Name)))
	}
	return scope
}

// ReadDocument leaves it to the loader to report a file that cannot be read.
func ReadDocument(path string) policy.Document {
	if !present(path) { // Most are missing, and this finds that out in one step.
		return policy.Document{Name: path}
	}
	data, err := ReadFile(path)
	if err == nil || !present(path) {
		return policy.Document{Name: path, Data: data}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return policy.Document{Name: path, Err: err}
}

// ReadFile reads a regular file of at most 1 MiB.
func ReadFile(path string) ([]byte, error) {
	data, err := ReadStart(path, policy.MaxDocumentBytes+1)
	if err != nil {
		return nil, err
	}
	if len(data) > policy.MaxDocumentBytes {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("larger than 1 MiB")}
	}
	return data, nil
}

// ReadStart reads at most limit bytes of a regular file. A cloned project can
// hold a link to a device or a pipe, which would hang the hook.
func ReadStart(path string, limit int) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}

// Position is FILE:LINE, or the file alone for line 0.
func Position(file string, line int) string {
	if line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}
