"""The Boss panel's buttons, and the fight in the viewport."""
