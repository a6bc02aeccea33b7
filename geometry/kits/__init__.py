"""What every kit has: pieces that an artist can replace, their limits and their seams."""
