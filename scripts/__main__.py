import sys

from florentine.scripts.main import main

if __name__ == "__main__":
    sys.exit(main())
