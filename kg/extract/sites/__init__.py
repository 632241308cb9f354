"""Leaderboard sites and research maps, as people save or copy them, and the Markdown twin of our own pages."""
