"""The look in the interface: its buttons, and what it draws in the viewport."""
