"""Sidebar panels and menus. They only draw."""
