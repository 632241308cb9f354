"""The dumps of Papers with Code."""
