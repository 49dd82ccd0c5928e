"""Sphinx settings. `sphinx-build -W docs build/site` makes the manual and the API reference as a static site."""

import ri

project = "ri"
release = ri.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
templates_path = ["templates"]
exclude_patterns = ["templates"]

myst_heading_anchors = 3  # so that links to headings work as they do on a repository's pages
default_role = "py:obj"  # `build` in a docstring links to that function
autodoc_typehints = "none"  # the docstrings give the types in words
numpydoc_show_class_members = False  # templates/autosummary/class.rst lists them

# Or else Angles and angles would be one file on a disk that ignores case.
autosummary_filename_map = {
    f"ri.geometry.{name}": f"ri.geometry.{name}-class" for name in ri.geometry.__all__ if name[0].isupper()
}

html_theme = "furo"
html_title = f"ri {release}"
html_show_copyright = False


def skip_foreign_member(app, what, name, member, skip, options):
    """A class's page has the methods and properties that ri defines. Its docstring describes its fields."""
    function = getattr(member, "fget", None) or getattr(member, "func", member)
    is_ours = (getattr(function, "__module__", None) or "").startswith("ri.")
    return skip or not is_ours


def setup(app):
    app.connect("autodoc-skip-member", skip_foreign_member)
