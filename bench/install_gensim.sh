#!/usr/bin/env bash
# Install gensim 4.4 in the current environment. It has no wheel for Python 3.15, and the C in its source
# archive was generated for older Pythons, so that C is generated again.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
pip download --no-deps --no-binary gensim gensim==4.4.0
tar xf gensim-4.4.0.tar.gz
cd gensim-4.4.0
find gensim -name '*.c' -delete -o -name '*.cpp' -delete
# The archive lacks the source of the search by edit distance, which gensim imports and nothing here uses.
echo 'FastSS = editdist = None' > gensim/similarities/fastss.pyx
pip install .
