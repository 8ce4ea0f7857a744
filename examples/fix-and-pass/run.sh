#!/bin/sh
# The same tools fail, then pass at the same threshold once each description says when to choose it.
cd "$(dirname "$0")" || exit 2
"${TOOLVET:-toolvet}" check before.json --threshold 0.7 --format concise
"${TOOLVET:-toolvet}" check after.json --threshold 0.7 --format concise
