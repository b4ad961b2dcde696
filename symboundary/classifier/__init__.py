"""The lambdified classifier and its verification."""
