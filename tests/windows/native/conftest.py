"""These need Windows itself. On Linux, `scripts/check-windows python` runs them under Wine."""

import sys

collect_ignore_glob = [] if sys.platform == "win32" else ["*"]
