"""The experiments of the two papers. Each trains short runs of equal budget, and gives a table."""
