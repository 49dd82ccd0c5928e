"""`Space`, the two storages that hold its vectors, and the work behind its queries."""
