"""The kinds of statement, and what each is compared with."""
