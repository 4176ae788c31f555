#!/bin/sh
# Runs a command on Linux in a network of its own, which has loopback and nothing else.
set -eu
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
