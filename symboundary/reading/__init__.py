"""From a document's text to parsed statements, with the prose around them."""
