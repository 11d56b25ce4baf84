"""Builds www/knowledge and www/examples from public packages."""
