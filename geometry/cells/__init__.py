"""What towns and houses share: the table of cells, and how cells appear and disappear."""
