"""What towns and houses share: editing cells, showing them as chunks, and animating them."""
