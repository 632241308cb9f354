"""The archive of Papers with Code (`pwc`): one module for each of its files."""
