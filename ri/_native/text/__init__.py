"""The kernels that go from UTF-8 text to token ids."""
