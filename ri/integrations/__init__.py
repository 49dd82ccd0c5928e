"""Bridges to scikit-learn and gensim, neither of which ri needs."""
