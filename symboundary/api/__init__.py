"""The public classes and functions: thin, over the layers below."""
