"""Running the services of effects."""
