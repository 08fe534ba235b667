"""What the admin shows, worked out from the store: use, members, comparisons and readiness."""
