#!/bin/sh
# Records a scripted agent's choices, and shows the one where it picked the wrong twin.
cd "$(dirname "$0")" && python3 agent.py | "${TOOLVET:-toolvet}" margins -
