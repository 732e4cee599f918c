import sys

if not sys.flags.safe_path:
    del sys.path[0]  # the user's folder, whose `yaml.py` must not stand in for the library

from phoenix.cli import main

raise SystemExit(main())
