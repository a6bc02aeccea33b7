"""The built-in art. A style is passed to an engine, and no engine imports one."""
