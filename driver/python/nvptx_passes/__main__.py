"""`python -m nvptx_passes` is `nvptxc`."""

from ._command import main

raise SystemExit(main())
