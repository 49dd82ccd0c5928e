"""Step 2 of word2vec and GloVe: gradient descent."""
