"""What the benchmark, corpus and checking scripts share."""
