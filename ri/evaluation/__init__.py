"""Test sets, and a space's scores on them."""
