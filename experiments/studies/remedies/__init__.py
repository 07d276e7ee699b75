"""What wins back the performance that noisy labels cost, and an estimator built for it."""
