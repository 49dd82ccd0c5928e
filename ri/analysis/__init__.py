"""Questions about whole spaces: how good, how different, how stable."""
