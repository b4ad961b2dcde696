"""The frame of a whole HTML page, which a derivation and a check's report share."""


def page(title: str, style: str, body: str) -> str:
    """The page with this title, CSS and body. The title and the body are already HTML."""
    return f"""\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>{title}</title>
<style>
{style}
</style>
</head>
<body>
{body}
</body>
</html>
"""
