package disk_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/interlock-dev/interlock/guard"
	"github.com/interlock-dev/interlock/guard/disk"
)

// This is the core of a hook: check a call as Interlock would in this directory.
func ExampleOpen() {
	env, policy, err := disk.Open(".")
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range policy.Problems() {
		log.Print(problem)
	}

	decision := guard.Check(guard.ShellCall("rm -rf ~"), env, policy)
	fmt.Println(decision.Verdict, decision.Rule)
	// Output: deny rm.recursive-force-root-or-home
}

// With a disk, the guard sees where a link leads.
func ExampleOS() {
	project, err := os.MkdirTemp("", "project")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(project)
	if err := os.Symlink(".env", filepath.Join(project, "notes.txt")); err != nil {
		log.Print(err)
	}

	call := guard.ShellCall("cat notes.txt")
	fmt.Println(guard.Check(call, guard.Environment{Workspace: project}, nil).Verdict)
	fmt.Println(guard.Check(call, guard.Environment{Workspace: project, Disk: disk.OS{}}, nil).Verdict)
	// Output:
	// allow
	// deny
}
