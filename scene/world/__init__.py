"""What joins several features in one scene."""
