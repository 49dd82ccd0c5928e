"""Training the vectors of word2vec and GloVe by gradient descent."""
