"""What makes a step durable: turns, commits, leases, timers and the log."""
