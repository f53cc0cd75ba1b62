import sys

from claimline.cli.main import main

sys.exit(main())
