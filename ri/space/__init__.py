"""Word spaces, their two storages, and search."""
