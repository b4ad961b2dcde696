"""What a formula shows on the page: letters, numbers and signs, however they were typed.

Only TeX's own arguments nest here. Brackets stay in the flat list, since they may span rows.
"""
