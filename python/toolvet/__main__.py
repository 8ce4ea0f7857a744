import subprocess
import sys

from toolvet._program import find_program

sys.exit(subprocess.call([find_program(), *sys.argv[1:]]))
