#!/usr/bin/env bash
# Gradescope runs this once. The autograder's zip holds a loadgo that was built for Linux.
set -euo pipefail
chmod +x "${AUTOGRADER:-/autograder}/source/loadgo"
