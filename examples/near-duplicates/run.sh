#!/bin/sh
# Sixteen tools of a network agent. Two pairs and one family of three are near-duplicates, so the gate fails.
cd "$(dirname "$0")" && exec "${TOOLVET:-toolvet}" check tools.json --threshold 0.7
