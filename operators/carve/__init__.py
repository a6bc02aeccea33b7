"""The Chisel, Sword and Slice tools."""
