package shell

import (
	"slices"
	"strings"

	"github.com/interlock-dev/interlock/guard/internal/argv"
	"github.com/interlock-dev/interlock/guard/internal/facts"
	"github.com/interlock-dev/interlock/guard/internal/patch"
	"github.com/interlock-dev/interlock/guard/internal/paths"
	"github.com/interlock-dev/interlock/guard/internal/wordlist"
)

func isDownloader(program string) bool {
	return wordlist.Has("curl wget http https xh xhs fetch nc ncat aria2c invoke-webrequest invoke-restmethod iwr irm", program)
}

func (r *Reader) download(c *facts.Command) {
	r.print(paths.Fetched)
	saveAs, keepsName := "-o --output", c.Program == "wget"
	if keepsName {
		saveAs = "-O --output-document"
	}
	args := argv.Syntax{Valued: saveAs}.Parse(c.Args)
	if file, ok := args.Value(saveAs); ok {
		r.write(r.abs(file), paths.Fetched, false)
		return
	}
	keepsName = keepsName || args.Has("-O --remote-name")
	for _, url := range args.Operands {
		if keepsName && strings.Contains(url.Text, "://") {
			r.write(r.Paths.Abs(c.Dir, paths.Base(url.Text)), paths.Fetched, false)
		}
	}
}

func (r *Reader) copyFile(c *facts.Command) {
	operands := argv.Syntax{}.Parse(c.Args).Operands
	if len(r.files) == 0 || len(operands) != 2 {
		return
	}
	if text, known := r.contentOf(operands[0]); known {
		r.write(r.abs(operands[1]), text, false)
	} else {
		delete(r.files, r.abs(operands[1]))
	}
}

func (r *Reader) write(file, text string, appends bool) {
	if r.files == nil {
		r.files = map[string]string{}
	}
	if appends {
		// What an existing file held is not known, so what is read back is not certain.
		text = r.files[file] + text
	}
	if file != "/dev/null" && r.spendBytes(len(text)) {
		r.files[file] = text
	}
}

// contentOf returns what the call itself put into a file, which includes its input.
func (r *Reader) contentOf(file facts.Word) (string, bool) {
	if slices.Contains([]string{"-", "/dev/stdin", "/dev/fd/0"}, file.Text) {
		return r.stdin.text, r.stdin.connected
	}
	if len(r.files) == 0 || r.remote {
		return "", false
	}
	text, ok := r.files[r.abs(file)]
	if ok && !strings.HasPrefix(file.Text, "/dev/fd/") {
		// The write may not have happened, or not have been the last.
		r.Unsure()
	}
	return text, ok
}

func (r *Reader) addPatch(c *facts.Command, text string) {
	for _, p := range patch.Files(text) {
		if p.Abs = r.Paths.Abs(c.Dir, p.Text); r.derive(1) && !c.Remote {
			r.call.Paths = append(r.call.Paths, p)
		}
	}
}
