package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// testInstaller follows the README in an unpacked archive, whose directory is stem.
func testInstaller(t *testing.T, archive, stem string) {
	if runtime.GOOS == "windows" {
		t.Skip("install.sh needs a POSIX shell")
	}
	home := filepath.Join(t.TempDir(), "Ann Lee")
	if err := os.Mkdir(home, 0o755); err != nil {
		t.Fatal(err)
	}
	runIn(t, home, "tar", "xf", archive)
	run := func(path string, command ...string) (string, error) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + path}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	unpacked, bindir := filepath.Join(home, stem), filepath.Join(home, ".local", "bin")
	installer, path := filepath.Join(unpacked, "install.sh"), os.Getenv("PATH")

	const advice = "start of your PATH"
	if out, err := run(path, installer, "claude-code"); err != nil || !strings.Contains(out, advice) {
		t.Fatalf("with the directory not on the PATH: %v\n%s", err, out)
	}
	if out, err := run(bindir+":"+path, installer, "claude-code", "--approve"); err != nil ||
		strings.Contains(out, advice) {
		t.Fatalf("again, with the directory on the PATH: %v\n%s", err, out)
	}

	if err := os.WriteFile(filepath.Join(unpacked, "interlock"), []byte("\x7fELF\x00"), 0o755); err != nil {
		t.Fatal(err)
	}
	if out, err := run(path, installer, "claude-code"); err == nil {
		t.Errorf("a binary that cannot run was installed:\n%s", out)
	}

	if err := os.RemoveAll(unpacked); err != nil {
		t.Fatal(err)
	}
	out, err := run(path, filepath.Join(bindir, "interlock"), "doctor")
	if err != nil || !strings.Contains(out, "sends back a denial, and approves cleared calls") {
		t.Errorf("doctor: %v\n%s", err, out)
	}
}
