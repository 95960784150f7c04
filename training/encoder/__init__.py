"""The encoder of meaning and salience: a BERT teacher, distilled into a small student."""
