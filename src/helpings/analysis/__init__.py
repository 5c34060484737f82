"""What stored games show: standings, statistics, comparisons and faults."""
