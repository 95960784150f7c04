"""The recognition network: a BERT teacher, distilled into a small convolutional student."""
