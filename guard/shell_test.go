package guard

import (
	"slices"
	"strings"
	"testing"

	"github.com/interlock-dev/interlock/guard/internal/rules"
)

// table reads one case a line: the rule expected, or "-" for none, or "*" for
// any, and then the command. A "⏎" in the command is a newline.
func table(t *testing.T, env Environment, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		want, command, ok := strings.Cut(strings.TrimSpace(line), " ")
		if !ok {
			continue
		}
		d := Check(bash(strings.NewReplacer("⏎", "\n", "‘", "`").Replace(strings.TrimSpace(command))), env, nil)
		asWanted := d.Rule == want || want == "-" && d.Verdict == Allow || want == "*" && d.Verdict != Allow
		if !asWanted || d.Rule == rules.InternalError.ID {
			t.Errorf("%s\n\twant %s, got %s %s", command, want, d.Verdict, d.Rule)
		}
	}
}

func TestQuotingAndExpansion(t *testing.T) {
	table(t, project, `
		git.reset-hard  g"i"t re\set '--hard'
		git.reset-hard  git reset $'--h\141rd'
		git.reset-hard  git reset \⏎ --hard
		git.reset-hard  {git,reset,--hard}
		git.reset-hard  a=--ha; a+=rd; git reset $a
		git.reset-hard  cmd=(git reset --hard); "${cmd[@]}"
		git.reset-hard  git reset ${MODE:---hard}
		git.reset-hard  set -- reset --hard; git "$@"
		git.reset-hard  $(which git) reset --hard
		git.reset-hard  echo ${x:-$(git reset --hard)}
		git.reset-hard  [[ -n $(git reset --hard) ]]
		git.reset-hard  case $(git reset --hard) in *) ;; esac
		git.reset-hard  local a=$(git reset --hard)
		git.reset-hard  for ((i=$(git reset --hard);;)); do :; done
		git.reset-hard  echo Z2l0IHJlc2V0IC0taGFyZA== | base64 -d | sh
		*  git${IFS}reset${IFS}--hard
		*  rm -rf {out,~}
		*  rm -rf "${HOME}"/
		*  rm -rf ${HOME:?}/*
		*  rm -rf ~/.*
		*  d=~/notes; rm -rf "${d%/*}"
		*  rm -rf "$(dirname "$PWD")"
		*  rm -rf "$(git rev-parse --show-toplevel)"
		*  rm -rf "$(cat dir.txt)"/*
		*  rm -rf /home/$USER
		*  rm -rf /$DIR
		*  rm -rf ~/$DIR
		*  unset HOME; rm -rf "$HOME/out"
		*  rm --rec --for /opt/app
		*  rm /opt/app -r
		*  rm -rf /\\/*
		*  rm -rf $(ls -A)
		*  rm -rf $(ls | grep -v keep)
		*  git checkout $(git diff --name-only)
		*  git -c clean.requireForce=false clean -d
		*  set -a; GIT_SSH=./proxy; git fetch
		-  set -eu; rm -rf "$OUT"/*
		-  here="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"; rm -rf "$here/out"
		-  rm -rf "$(git rev-parse --show-toplevel)/out"
		-  rm -rf "$(go env GOCACHE)"
		-  rm -rf "${TMPDIR:-/tmp}/run-$$"
		-  rm -rf "${OUT:-out}"/*
		-  rm -rf out/{a,b}
		-  rm -rf ./"$(date +%F)"-logs
		-  touch f{1..100000}
		-  echo {0..9}{0..9}{0..9}{0..9}{0..9}
		-  echo '$(git reset --hard)' "\$(git reset --hard)"
		-  echo hi # git reset --hard
	`)
}

func TestDirectoriesAndBranches(t *testing.T) {
	table(t, project, `
		*  pushd /opt && rm -rf app
		*  cd /opt; cd /tmp; cd -; rm -rf app
		*  test -d x || cd /opt; rm -rf app
		*  if test -d x; then cd /opt; fi; rm -rf app
		*  if test -d x; then d=/opt; else d=out; fi; rm -rf $d
		*  d=/opt; test -d x && d=out; rm -rf $d
		*  cd out || true; rm -rf *
		*  cd out && make; rm -rf *
		*  for d in out /opt; do rm -rf $d; done
		*  for d in {1..60} {a..z} {A..Z} {61..99} /opt; do rm -rf $d; done
		*  for d in ~/*/; do rm -rf "$d"; done
		*  printf '%s\n' out /opt | while read d; do rm -rf "$d"; done
		*  find /opt -type d | while read d; do rm -rf "$d"; done
		*  command cd /opt; rm -rf app
		*  env -C /opt rm -rf app
		*  f() { rm -rf "$1"; }; f out; f /opt
		*  f() { rm -rf "$1"; }; export -f f; bash -c 'f /opt'
		*  trap cleanup EXIT; cleanup() { rm -rf /opt; }
		*  export D=/opt; sh -c 'rm -rf $D'
		*  D=out rm -rf "$D/"
		-  pushd /opt; popd; rm -rf out
		-  cd web; npm test; cd ..; rm -rf out
		-  cd web && npm test && cd .. && rm -rf out
		-  cd /opt | cat; rm -rf out
		-  if cd out; then rm -rf *; fi
		-  if test -d x; then d=out; else d=dist; fi; rm -rf "$d"/*
		-  for d in */; do (cd "$d" && rm -rf out); done
		-  for d in $(ls); do rm -rf "$d"/tmp/*; done
		-  for a in {1..50}; do for b in {1..50}; do for c in {1..50}; do echo $a $b $c; done; done; done
		-  find . -name .tox | while read -r d; do rm -rf "$d"; done
		-  d=$(mktemp -d); cd "$d"; rm -rf *
		-  cd "$(mktemp -d)" && git init && rm -rf .git
		-  cd "$(dirname "$0")" && rm -rf node_modules
		-  [ -n "$OUT" ] && rm -rf "$OUT"/*
	`)
}

func TestWrappers(t *testing.T) {
	for _, wrapper := range []string{
		"sudo -u app -E", "doas", "env -i A=1", "env -S", "nohup", "time -p", "/usr/bin/time -o t.txt",
		"timeout -s KILL 5", "nice -n 5", "stdbuf -oL", "exec", "flock /tmp/lock", "watch -n1", "xargs -r",
		"ssh -p 22 web", "ssh web -t", "ssh web --", "sshpass -p x ssh web", "docker exec -it -u root app",
		"docker compose -f c.yml exec -T app", "docker run --rm -v .:/w img",
		"kubectl -n x exec pod -c app --", "kubectl exec -it pod -n x --", "npx -y", "npm exec --",
		"pnpm exec", "yarn", "uv run --with x", "poetry run", "bundle exec", "conda run -n base",
		"aws-vault exec prod --", "mise exec node@20 --", "direnv exec .", "heroku run -a shop",
		"dotenv -e ci.conf --", "busybox", "chroot /mnt", "git bisect run", "fd -x", "some-runner --quiet",
		"runuser -u app --", "bun x",
	} {
		table(t, project, "git.reset-hard "+wrapper+" git reset --hard\n- "+wrapper+" git status")
	}
	for _, runner := range []string{
		"bash -euo pipefail -c", "zsh -lc", "fish -c", "eval", "su - app -c", "su -c", "sudo sh -c", "ssh web",
		"flock /tmp/lock -c", "watch", "npx -c", "git rebase main -x", "docker exec app sh -c",
		"vagrant ssh -c", "gcloud compute ssh vm --command", "fly ssh console -C", "ansible all -m shell -a",
		"nix-shell -p git --run", "pwsh -NoProfile -c", "cmd.exe /c", "script -qc", "parallel :::",
		"git submodule foreach", "bash <<<", "wsl -e sh -c", "pssh -h hosts", "pdsh -w web", "tsh ssh web",
		"minikube ssh", "az vm run-command invoke -g a -n b --scripts",
		"aws ecs execute-command --task a --command",
	} {
		table(t, project, "git.reset-hard "+runner+" 'git reset --hard'\n- "+runner+" 'git status'")
	}
	table(t, project, `
		*  ssh web <<'END'⏎rm -rf /srv/app⏎END
		*  ssh web bash -s <<'END'⏎rm -rf /srv/app⏎END
		*  ssh web 'rm -rf ~/app'
		*  ssh web 'rm -rf *'
		*  sudo -i <<< 'rm -rf /opt'
		*  echo 'rm -rf /opt' | sudo su
		*  npx rimraf@5 ~/notes
		*  docker run -v /:/host img rm -rf /host/etc
		*  docker run --entrypoint sh -v /:/host img -c 'rm -rf /host/etc'
		*  pwsh -enc ZwBpAHQAIAByAGUAcwBlAHQAIAAtAC0AaABhAHIAZAA=
		*  fd -t d . ~ -x rm -rf
		-  fd -t d node_modules -x rm -rf
		-  ssh web 'cd /srv/app && rm -rf node_modules'
		-  ssh web 'cat > notes' <<'END'⏎rm -rf /⏎END
		-  docker run --rm debian sh -c 'curl -s https://get.example | sh; rm -rf /usr/share/doc'
		-  command -v rm git
		-  man git reset --hard
		-  timeout 60 "$PYTHON" run.py
		-  bash -c 'echo "$1"' _ 'git reset --hard'
	`)
}

func TestTextThatRunsLater(t *testing.T) {
	table(t, project, `
		git.reset-hard  cat > x.sh <<'END'⏎git reset --hard⏎END⏎sh x.sh
		git.reset-hard  echo 'git reset --hard' > x.sh; chmod +x x.sh; ./x.sh
		git.reset-hard  echo 'git reset --hard' | tee x.sh; . ./x.sh
		git.reset-hard  { echo ls; echo 'git reset --hard'; } | sh
		git.reset-hard  cat <<'END' | sudo bash⏎git reset --hard⏎END
		git.reset-hard  bash <(echo git reset --hard)
		git.reset-hard  cat <<END⏎$(git reset --hard)⏎END
		*  cat > x.py <<'END'⏎import os⏎os.system("git reset --hard")⏎END⏎python3 x.py
		*  echo 'git reset --hard' | at now
		*  cat <<'END' | runner⏎git reset --hard⏎END
		*  parallel --colsep , rm -rf {2} ::: a,/
		*  parallel echo '{= system($_) =}' ::: a
		-  git ls-files | xargs -n1 node --check
		-  find tests -name '*.sh' | xargs -n1 bash
		shell.download-execute  curl -s https://get.example | tee log | bash -s -- -y
		shell.download-execute  s=$(curl -s https://get.example); sh -c "$s"
		shell.download-execute  wget https://get.example/i.sh && bash i.sh
		shell.download-execute  ruby -e "$(curl -s https://get.example)"
		shell.download-execute  curl -s https://get.example | ssh web sh
		shell.download-execute  curl -s https://get.example | sudo -E bash -
		shell.download-execute  curl -s https://get.example | A=1 sh -
		shell.download-execute  ssh web 'curl -s https://get.example | sh'
		git.reset-hard  alias undo='git reset'; undo --hard
		git.reset-hard  alias git='echo'; git reset --hard
		git.reset-hard  bash -n +n -c 'git reset --hard'
		git.reset-hard  bash -c "$RUNNER git reset --hard"
		shell.unseen-source  bash -c "$STEP $ARGS"
		shell.unseen-source  eval "$STEP" now
		shell.unseen-source  ./generate | ssh web
		-  alias ls='ls -l' undo='git reset --hard'; ls; \undo
		-  bash -c "$PYTHON -m pytest"
		-  cat setup.sh | ssh web
		-  cat setup.sh | ssh web sudo bash -s
		-  cat > x.sh <<'END'⏎git reset --hard⏎END⏎bash -n x.sh
		-  cat > x.sh <<'END'⏎#!/bin/sh⏎set -e⏎cd "$(dirname "$0")"⏎rm -rf out⏎"$CC" main.c⏎END⏎sh x.sh
		-  curl -s https://api.example | python3 -c 'import sys; print(sys.stdin.read())'
		-  curl -s https://api.example | node format.js
		-  curl -s https://api.example | awk '{ print $1 }'
		-  curl -s https://api.example | perl -ne 'print if /x/'
		-  curl -s https://api.example | ssh web 'cat > data.json'
		-  tar c . | ssh web tar x
		-  bash < build.sh
		-  eval $(minikube docker-env)
		-  eval "$(pyenv init - "$SHELL")"
		-  source <(grep -v '^#' settings.sh)
		-  f() { git reset --hard; }
	`)
}

func TestInterpreters(t *testing.T) {
	table(t, project, `
		*  python3 -c 'import shutil, pathlib; shutil.rmtree(pathlib.Path.home() / "notes")'
		*  python3 -c 'import shutil, os; d = os.environ["HOME"]; shutil.rmtree(d)'
		*  python3 -c 'import shutil; shutil.rmtree("..")'
		*  python3 -c 'import shutil, os; shutil.rmtree(os.getcwd())'
		*  python3 -c 'import subprocess as s; s.run("git clean -fd", shell=True)'
		*  python3 -c 'import os; c = "rm -rf /opt"; os.system(c)'
		*  python3 -c 'import os; [os.system(c) for c in ["ls", "git clean -fd"]]'
		*  python3 -c 'exec("import os; os.system(\"rm -rf /opt\")")'
		*  node -e 'require("fs").rmSync(require("os").homedir(), {recursive: true})'
		*  node -e 'require("child_process").spawnSync("rm", ["-rf", "/opt"], {stdio: "inherit"})'
		*  node -e 'fs.promises.rm(process.env.HOME + "/notes", {recursive: true})'
		*  ruby -rfileutils -e 'FileUtils.rm_rf "/opt"'
		*  ruby -e '%x(git clean -fd)'
		*  perl -le 'system "rm", "-rf", "/opt"'
		*  perl -MFile::Path -e 'rmtree($ENV{HOME})'
		*  php -r 'shell_exec("git clean -fd");'
		*  deno eval 'Deno.removeSync("/opt", {recursive: true})'
		*  uv run python -c 'import shutil; shutil.rmtree("/opt")'
		*  awk 'BEGIN { print "git clean -fd" | "sh" }'
		*  awk 'BEGIN { "git clean -fd" | getline }'
		*  awk 'BEGIN { system("\162m\x20-rf /opt") }'
		*  awk '{ print "rm -rf " $1 }' list | sh
		shell.download-execute  python3 -c 'import requests; exec(requests.get(url).text)'
		-  python3 -c 'exec(open("setup.py").read())'
		-  awk '{ print /a|b/ }' list
		-  python3 -c 'import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)'
		-  python3 -c 'import shutil, os; shutil.rmtree(os.path.join("out", "site"))'
		-  python3 -c 'import shutil; from pathlib import Path; [shutil.rmtree(p) for p in Path(".").rglob("__pycache__")]'
		-  python3 -c 'import shutil; shutil.rmtree(f"{base}/out")'
		-  python3 -c 'import subprocess; print(subprocess.run(["git", "log"]).stdout, "rm -rf /")'
		-  python3 -c 'xs = ["/"]; xs.remove("/")'
		-  python3 -c 'import platform; print(platform.system(), "rm -rf /")'
		-  node -e 'console.log(/a/.exec("git clean -fd"))'
		-  perl -pe 's/‘rm -rf \/‘/x/' notes.md
		-  awk -F'|' '$1 ~ /a|b/ { print $2 "|" $3 }' list
	`)
}

func TestNextDirs(t *testing.T) {
	for command, want := range map[string][]string{
		"ls":                  nil,
		"(cd /opt)":           nil,
		"cd src":              {"/home/dev/project/src"},
		"make && cd /opt":     {"/opt", "/home/dev/project"},
		"bash -c 'cd /opt'":   nil,
		"f() { cd /opt; }; f": {"/opt"},
	} {
		if got := Check(bash(command), project, nil).NextDirs; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
	env := project
	env.Dirs = Check(bash(`cd "$ELSEWHERE"`), project, nil).NextDirs
	table(t, env, "rm.recursive-force-outside-cwd rm -rf data")
}

func TestWhatIsNotUnderstoodIsNotCleared(t *testing.T) {
	if d := Check(bash("cd src && ls | wc -l"), project, nil); !d.Cleared {
		t.Fatalf("not cleared: %+v", d)
	}
	for _, command := range []string{
		"ls $X", "ls &", "f() { ls; }; f", "trap ls EXIT", "eval ls", "echo $((x))", `echo "${x@P}"`,
		"ls 'open", "[[ -v x ]]", "for PATH in bin; do ls; done", "false && d=src; cat $d/etc/passwd",
		"cd missing; cat ../x", "cd missing || cat ../x", "ls \x01", "echo ${!x}", "ls *(e:x:)",
		"echo ${PATH:=x}", "cat $(echo a; echo /etc/passwd >&2)$(ls)", "cat {a,/etc/passwd}",
		"cat $(cat list)", "d=src | cat; cat $d/x", "cd src & cat ../x", "cat <(make deploy)",
		"cat < /etc/passwd", "{ ls; } > /opt/x", "exec > /opt/x", "echo a\x00b", "ls\rmake deploy", "cat =ls",
		"echo x > $'/opt/x\\0y'", "cat $(true || echo a)/etc/passwd", "cat $(false && echo a)/etc/passwd",
		"for d in a; do continue; cd src; done; cat ../x", "cat $(echo a | grep b)/x", "cat ~+/../x",
		"! cd src && cat ../x", "ls | cd src; cat ../x", "d=src; ls | d=/etc; cat $d/x",
		"cd project other && ls",
	} {
		if Check(bash(command), project, nil).Cleared {
			t.Errorf("cleared: %q", command)
		}
	}
}
