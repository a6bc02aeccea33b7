"""Operators and toolbar tools. Each gathers input and makes one API call."""
