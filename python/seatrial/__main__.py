"""`python -m seatrial` is the `seatrial` command."""

import sys

from _seatrial import main

sys.exit(main())
