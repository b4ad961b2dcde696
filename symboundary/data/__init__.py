"""Where models come from: files, tables and scikit-learn."""
