"""Reports as text, one module a format. Import only the one you need, to start quickly."""
