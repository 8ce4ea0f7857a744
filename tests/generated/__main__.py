"""Usage: python -m generated BINARY COUNT [FIRST_SEED]. The programs are kept, so that a failure can be read."""

import sys
import tempfile
from pathlib import Path

from generated.oracle import run_batch

binary, count, first = Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0
outcomes = run_batch(binary, Path(tempfile.mkdtemp()), range(first, first + count))
wrong = [outcome for outcome in outcomes if outcome.untruths]
for outcome in wrong:
    print(outcome.path, "; ".join(outcome.untruths))
known = sum(outcome.is_all_known for outcome in outcomes)
print(f"{len(wrong)} of {count} are wrong and not marked; {known / count:.1%} are read with nothing unknown")
sys.exit(bool(wrong))
