"""The arithmetic within one table: its means, sums and gains."""
