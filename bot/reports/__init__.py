"""What the dashboard shows, as plain data that the pages and the JSON routes share."""
