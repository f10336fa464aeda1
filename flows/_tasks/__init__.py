"""The handlers and readers of tasks. `turnchart.machines.tasks` has their states."""
