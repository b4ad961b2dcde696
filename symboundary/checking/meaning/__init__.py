"""From parsed formulas to written expressions, under each plausible reading."""
