"""The HTML report: `gather` analyses the folders, and `page` turns the result into one file."""
