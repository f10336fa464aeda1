"""What `turnchart replay` prints and writes."""
