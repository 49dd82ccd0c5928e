"""The kernels that turn token ids into counts, and counts into weights."""
