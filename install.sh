#!/bin/sh
# Puts interlock in BINDIR, by default ~/.local/bin, and adds its hook to an agent's settings.
# It works in a clone, where it builds the command first, and in a release archive.
#
#   ./install.sh [AGENT] [FLAGS]    takes the arguments of `interlock install`
#
# A hook names the binary by its path, and most agents run every call unchecked once that path is
# gone. So the binary is copied out of this directory, which may then be deleted.
set -eu

here=$(dirname -- "$0")
bindir=${BINDIR:-$HOME/.local/bin}

if [ -f "$here/go.mod" ]; then
	make -C "$here" --no-print-directory build
	binary=$here/bin/interlock
else
	binary=$here/interlock
fi

# An archive for another system must not replace a binary that works.
"$binary" --version

# With a rename, a hook that starts during an upgrade finds a whole binary.
mkdir -p -- "$bindir"
bindir=$(CDPATH='' cd -- "$bindir" && pwd)
install -m 755 "$binary" "$bindir/interlock.new"
mv -f "$bindir/interlock.new" "$bindir/interlock"

echo "Copied interlock to $bindir."
# shellcheck disable=SC3013 # every sh in use has -ef
if ! [ "$(command -v interlock)" -ef "$bindir/interlock" ]; then
	echo "Put that directory at the start of your PATH to run it by name. The hook works without that."
fi
exec "$bindir/interlock" install "$@"
