import sys

from proeza.cli import main

sys.exit(main())
