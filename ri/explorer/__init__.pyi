# The public names of ri.explorer. lazy_loader reads this file, and imports each name when it is first used.

from .app import create_app as create_app
from .server import serve as serve
