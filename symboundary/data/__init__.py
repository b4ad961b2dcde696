"""Models and points in files and tables, fitting, and models from scikit-learn."""
